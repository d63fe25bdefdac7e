#include "client/roster/paths.h"

#include <algorithm>

#include "client/text/text.h"

namespace eyebake {

namespace fs = std::filesystem;

fs::path FindPath(const fs::path& folder, std::string_view path) {
  std::string slashed(path);
  std::ranges::replace(slashed, '\\', '/');
  fs::path found = folder;
  for (const fs::path& part : fs::path(slashed)) {
    std::error_code ignored;
    fs::path name = part;
    if (!fs::exists(found / part, ignored)) {
      const std::vector<std::string> names = NamesIn(found);
      // In any alphabet, as Windows and macOS compare names.
      const auto match =
          std::ranges::find(names, CaselessName(part.native()), CaselessName);
      if (match != names.end()) name = *match;
    }
    found /= name;
  }
  return found;
}

bool IsFile(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::vector<std::string> NamesIn(const fs::path& folder) {
  std::vector<std::string> names;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error);
       !error && entry != fs::directory_iterator(); entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return names;
}

}  // namespace eyebake
