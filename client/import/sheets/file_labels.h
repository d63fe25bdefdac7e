// Finds what fills {pose} and {direction} in the path of art that is many
// files.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_FILE_LABELS_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_FILE_LABELS_H_

#include <string>
#include <vector>

#include "client/import/art/art.h"
#include "client/import/art/name_pattern.h"

namespace eyebake {

// The roster's names, if it lists them; or else the numbers that the files
// have. Each call takes the labels that are already settled.
class FileLabels {
 public:
  // `pattern` is the colour layer's. Both must outlive this.
  FileLabels(const NamePattern& pattern, ImportLog& log)
      : pattern_(pattern), log_(log), keys_(log.unit().sheets) {}

  // Numbered files count from 0, from 1, or from the least of `poses`. The
  // count is that of the last file within reach in any direction, so that a
  // lacking file is reported and does not end the animation.
  std::vector<std::string> Poses(Labels labels);

  // Numbered files count from 0 or 1.
  std::vector<std::string> Directions(Labels labels);

 private:
  bool Exists(const Labels& labels) const;
  void WarnOfPosesPast(int last, Labels labels);

  const NamePattern& pattern_;
  ImportLog& log_;
  const SheetKeys& keys_;
  int first_direction_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_FILE_LABELS_H_
