// Writes StarCraft's own files anew, so that they drop in for the originals.

#ifndef EYEBAKE_WORKER_GAME_GAME_FILE_H_
#define EYEBAKE_WORKER_GAME_GAME_FILE_H_

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/unit_spec.h"
#include "worker/io/baked_unit.h"

namespace eyebake {

// For each frame of an image, its old corner less its new one, in HD texels.
using FrameShifts = std::vector<glm::ivec2>;

struct RewrittenFile {
  std::string bytes;
  std::vector<std::string> warnings;
  // Of an HD or HD2 .anim.
  FrameShifts shifts;
};

// `original` with every frame that `units` baked put at eye level, under the
// same frame numbers. `units` are all those whose game files name `file.path`;
// where two baked one frame, the first wins. InvalidArgument if `original` is
// damaged, or is not what they were baked from.
absl::StatusOr<RewrittenFile> RewriteGameFile(const GameFile& file,
                                              std::string_view original,
                                              std::span<const BakedUnit> units);

// A main.lit whose lights stay where they were on the screen, though the
// corners that they count from have moved. `images` is by image id.
absl::StatusOr<std::string> ShiftLights(
    std::string_view original, const std::map<int, FrameShifts>& images);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_GAME_GAME_FILE_H_
