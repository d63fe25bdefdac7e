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

// `color` with `word` in place of "color" or the like, or else after its name.
std::filesystem::path LayerPath(const std::filesystem::path& color,
                                std::string_view word);

struct Sibling {
  // For LayerPath.
  std::string_view word;
  std::filesystem::path path;
};

// The files beside `color` that are named as its other layers, by roster key.
std::map<std::string, Sibling> SiblingLayers(
    const std::filesystem::path& color);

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

// Each file is in one series. Unless nearly all combinations of one or two
// labels are there, it is alone in it.
std::vector<FileSeries> FindSeries(
    const std::vector<std::filesystem::path>& files);

// The last part of the path that says more than "color" or a label does.
std::string UnitNameFor(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_FILE_NAMES_H_
