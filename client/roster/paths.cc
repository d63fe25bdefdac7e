#include "client/roster/paths.h"

#include <algorithm>
#include <clocale>
#include <cwctype>

#include "absl/strings/ascii.h"
#include "client/text/text.h"
#include "common/names.h"

namespace eyebake {

namespace fs = std::filesystem;

namespace {

// In any alphabet, as Windows and macOS compare names.
std::u32string WithoutCase(const std::string& name) {
  static auto* const unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const std::string lower = Lowercase(name);
  if (unicode == nullptr || Printable(lower) != lower) {
    return {lower.begin(), lower.end()};
  }
  std::u32string letters = fs::path(lower).u32string();
  for (char32_t& letter : letters) letter = towlower_l(letter, unicode);
  return letters;
}

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, absl::ascii_isascii);
}

}  // namespace

fs::path FindPath(const fs::path& folder, std::string_view path) {
  std::string slashed(path);
  std::ranges::replace(slashed, '\\', '/');
  fs::path found = folder;
  for (const fs::path& part : fs::path(slashed)) {
    std::error_code ignored;
    fs::path name = part;
    if (!fs::exists(found / part, ignored)) {
      const std::vector<std::string> names = NamesIn(found);
      const auto match =
          IsAscii(part.native())
              ? std::ranges::find(names, Lowercase(part.native()), Lowercase)
              : std::ranges::find(names, WithoutCase(part), WithoutCase);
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
