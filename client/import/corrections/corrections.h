// Reads what an artist has corrected of a unit: `retouch` and `model`.

#ifndef EYEBAKE_CLIENT_IMPORT_CORRECTIONS_CORRECTIONS_H_
#define EYEBAKE_CLIENT_IMPORT_CORRECTIONS_CORRECTIONS_H_

#include <functional>
#include <span>
#include <string>

#include "client/import/art/art.h"
#include "common/sculpt.h"

namespace eyebake {

struct PoseCorrections {
  // Eye frames, with colour alone.
  std::span<const Frame> painted;
  const Sculpt* sculpt = nullptr;
};

// Takes those of each pose that has any. They last only for the call.
using CorrectionSink = std::function<void(int pose, const PoseCorrections&)>;

// Tells the log of their files, and reads none.
void UseCorrectionFiles(ImportLog& log);

// `models` has a path, or an empty one, for each of the unit's poses. Faults go
// to the log.
void ReadCorrections(const UnitSpec& spec, std::span<const std::string> models,
                     const CorrectionSink& sink, ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CORRECTIONS_CORRECTIONS_H_
