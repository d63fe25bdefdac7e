#include "client/import/sheets/doom_names.h"

#include "absl/strings/ascii.h"

namespace eyebake {
namespace {

// ZDoom's 9 to G lie between the original eight.
constexpr std::string_view kRotations = "192a3b4c5d6e7f8g";

}  // namespace

std::vector<DoomView> ParseDoomViews(std::string_view text) {
  if (text.size() != 2 && text.size() != 4) return {};
  std::vector<DoomView> views;
  for (size_t at = 0; at < text.size(); at += 2) {
    DoomView view{.frame = absl::ascii_tolower(text[at]), .mirrored = at > 0};
    // Three frames follow Z. A file's name has ^ for the backslash.
    if (const size_t past = std::string_view("[^]").find(view.frame);
        past != text.npos) {
      view.frame = static_cast<char>('z' + 1 + past);
    } else if (!absl::ascii_isalpha(view.frame)) {
      return {};
    }
    if (text[at + 1] != '0') {
      const size_t place = kRotations.find(absl::ascii_tolower(text[at + 1]));
      if (place == text.npos) return {};
      view.sixteenths = place;
    }
    views.push_back(view);
  }
  return views;
}

char DoomRotation(int sixteenths) {
  return absl::ascii_toupper(kRotations[sixteenths]);
}

}  // namespace eyebake
