// The numbered frames of one StarCraft image, from any of its three forms.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_SPRITE_FILE_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_SPRITE_FILE_H_

#include <filesystem>
#include <functional>
#include <optional>

#include "client/import/starcraft/game.h"

namespace eyebake {

struct SpriteFile {
  int frame_count = 0;
  // Texels per classic pixel.
  int scale = 1;
  // Set for an .anim alone: where the unit stands on its canvas.
  std::optional<glm::ivec2> anim_position;
  // A cell is the canvas. It needs the log but not the Game, and errors name
  // the file.
  std::function<absl::StatusOr<Cell>(int number)> read;
};

// An .anim, a .grp, or the .json of an Animosity export. `file` picks the entry
// of an SD file, and `image_id` leads to the GRP that holds a canvas's size.
absl::StatusOr<SpriteFile> OpenSpriteFile(const GameFile& file,
                                          std::optional<int> image_id,
                                          Game& game, ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_SPRITE_FILE_H_
