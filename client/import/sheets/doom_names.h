// Doom's names for a sprite's pictures. TROOA2A8 is the sprite TROO in frame A
// and rotation 2, and flipped it is frame A in rotation 8.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_DOOM_NAMES_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_DOOM_NAMES_H_

#include <optional>
#include <string_view>
#include <vector>

namespace eyebake {

struct DoomView {
  // From 'a'.
  char frame = 0;
  // Sixteenths of a turn, clockwise from facing the viewer. Absent for a frame
  // that looks the same from all sides.
  std::optional<int> sixteenths;
  bool mirrored = false;
};

// Of what follows the sprite's name, such as "A2A8". Empty if it is no such
// text.
std::vector<DoomView> ParseDoomViews(std::string_view text);

// The character that stands for a rotation.
char DoomRotation(int sixteenths);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_DOOM_NAMES_H_
