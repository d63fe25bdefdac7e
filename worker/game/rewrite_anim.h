// Puts eye-level frames into an .anim.

#ifndef EYEBAKE_WORKER_GAME_REWRITE_ANIM_H_
#define EYEBAKE_WORKER_GAME_REWRITE_ANIM_H_

#include <span>
#include <string_view>

#include "worker/game/game_file.h"

namespace eyebake {

// As RewriteGameFile(). `original` may be the file of the other of HD and HD2.
absl::StatusOr<RewrittenFile> RewriteAnim(const GameFile& file,
                                          std::string_view original,
                                          std::span<const BakedUnit> units);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_GAME_REWRITE_ANIM_H_
