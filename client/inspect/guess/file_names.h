// Reads what the names of image files say about them.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_FILE_NAMES_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_FILE_NAMES_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace eyebake {

// "N" for "up"; a point of the compass stands for itself.
std::optional<std::string> CompassPoint(std::string_view label);

// Whether these rising numbers go round a circle in even steps.
bool AreDegrees(const std::vector<std::string>& labels);

// `color` with `word` in place of "color" or the like, or else after its name.
// `word` starts with what parts it from that name, if anything does. After
// a slash, it takes the place of a folder.
std::filesystem::path LayerPath(const std::filesystem::path& color,
                                std::string_view word);

struct Sibling {
  // For LayerPath.
  std::string word;
  std::filesystem::path path;
};

// Lists each folder once.
class SiblingFinder {
 public:
  // The files beside `color` that are named as its other layers, by roster key.
  std::map<std::string, Sibling> LayersOf(const std::filesystem::path& color);

 private:
  // By folder, then by the name in lower case.
  std::map<std::filesystem::path, std::map<std::string, std::string>> names_;
};

// Removes the files that are named as another's layer.
void RemoveLayers(std::vector<std::filesystem::path>& images);

// Files whose paths differ only in numbers or points of the compass.
struct FileSeries {
  // The path with `fill` in the places that vary.
  std::string Path(const std::vector<std::string>& fill) const;
  // The combinations of labels that no file has.
  size_t Missing() const;

  std::vector<std::filesystem::path> files;
  // Per place that varies, its labels: numbers in order, or the compass's
  // points from north.
  std::vector<std::vector<std::string>> labels;
  // The text before, between and after those places.
  std::vector<std::string> fixed;
};

// Each file is in one series, perhaps alone. A series has nearly all
// combinations of one or two labels.
std::vector<FileSeries> FindSeries(
    const std::vector<std::filesystem::path>& files);

// The path up to its last part that says more than "color" or a label does,
// without those and the ending. It is absolute.
std::filesystem::path TellingPath(const std::filesystem::path& path);

// That last part.
std::string UnitNameFor(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_FILE_NAMES_H_
