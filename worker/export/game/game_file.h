// Writes StarCraft's own files anew, so that they drop in for the originals.

#ifndef EYEBAKE_WORKER_EXPORT_GAME_GAME_FILE_H_
#define EYEBAKE_WORKER_EXPORT_GAME_GAME_FILE_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/unit_spec.h"
#include "worker/export/baked_unit.h"

namespace eyebake {

struct RewrittenFile {
  std::string bytes;
  std::vector<std::string> warnings;
};

// `original` with every frame that `units` baked put at eye level, under the
// same frame numbers. `units` are all those whose game files name `file.path`;
// where two baked one frame, the first wins. InvalidArgument if `original` is
// damaged, or is not what they were baked from.
absl::StatusOr<RewrittenFile> RewriteGameFile(const GameFile& file,
                                              std::string_view original,
                                              std::span<const BakedUnit> units);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_GAME_GAME_FILE_H_
