#include "client/inspect/guess/zoom.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "client/import/art/image_file.h"
#include "client/text/text.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

struct Version {
  fs::path path;
  Zoom zoom;
};

// By level.
using Versions = std::map<double, Version>;

// Files the image under each of its numbers, by what is left of its path.
void AddVersions(const fs::path& image,
                 std::map<std::string, Versions>& groups) {
  constexpr std::string_view kDigits = "0123456789";
  const std::string& path = image.native();
  groups[path].emplace(1, Version{image});
  for (size_t start = path.find_first_of(kDigits); start != path.npos;) {
    size_t end = std::min(path.find_first_not_of(kDigits, start), path.size());
    if (path[end] == '.' && kDigits.find(path[end + 1]) != kDigits.npos) {
      end = std::min(path.find_first_not_of(kDigits, end + 1), path.size());
    }
    const double level =
        ParseNumber(path.substr(start, end - start)).value_or(0);
    if (path[end] == 'x') ++end;
    if (start > 0 &&
        std::string_view("_-@ ").find(path[start - 1]) != path.npos)
      --start;
    // Only "@2x" is known to have a plain name for its first level.
    const std::string rest = std::string(path).replace(
        start, end - start, path[start] == '@' ? "" : "*");
    groups[rest].emplace(
        level, Version{image, {level, path.substr(start, end - start)}});
    start = path.find_first_of(kDigits, end);
  }
}

bool AreZoomLevels(const Versions& versions) {
  constexpr double kLeastStep = 1.3;
  // Each level is cropped to whole pixels by itself.
  constexpr double kSlack = 0.2;
  constexpr double kSlackPixels = 2;
  double below = 0;
  for (const auto& [level, version] : versions) {
    if (level == 0 || level < kLeastStep * std::exchange(below, level))
      return false;
  }
  if (versions.size() < 2) return false;
  std::optional<glm::dvec2> per_level;
  for (auto it = versions.rbegin(); it != versions.rend(); ++it) {
    const absl::StatusOr<ImageFile> file = ImageFile::Open(it->second.path);
    if (!file.ok()) return false;
    if (!per_level) per_level = glm::dvec2(file->size()) / it->first;
    for (const int axis : {0, 1}) {
      const double expected = (*per_level)[axis] * it->first;
      if (std::abs(file->size()[axis] - expected) >
          kSlack * expected + kSlackPixels)
        return false;
    }
  }
  return true;
}

}  // namespace

std::map<fs::path, Zoom> KeepLargestZoom(std::vector<fs::path>& images) {
  std::map<std::string, Versions> groups;
  for (const fs::path& image : images) AddVersions(image, groups);
  std::map<fs::path, Zoom> largest;
  std::set<fs::path> smaller;
  for (auto& [rest, versions] : groups) {
    if (!AreZoomLevels(versions)) continue;
    const Version top = versions.extract(std::prev(versions.end())).mapped();
    largest[top.path] = top.zoom;
    for (const auto& [level, version] : versions) smaller.insert(version.path);
  }
  std::erase_if(images,
                [&](const fs::path& image) { return smaller.contains(image); });
  return largest;
}

}  // namespace eyebake
