// The game's files that must be written anew when one image is.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_WRITTEN_FILES_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_WRITTEN_FILES_H_

#include <optional>
#include <vector>

#include "client/import/starcraft/game.h"

namespace eyebake {

// `art` is the .anim that the image is baked from, and comes first. HD and HD2
// share their places and lights, so both are written, and from either of them
// SD too if it is there: all three go by one file of turret offsets.
// `position` is where the unit stands on the canvas of `art`, in its texels.
std::vector<GameFile> FilesToWrite(const GameFile& art, glm::ivec2 position,
                                   std::optional<int> image_id, Game& game,
                                   ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_WRITTEN_FILES_H_
