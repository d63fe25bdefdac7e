// Proposes roster entries for StarCraft's files.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_STARCRAFT_DRAFTS_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_STARCRAFT_DRAFTS_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "client/inspect/guess/draft.h"

namespace eyebake {

bool IsGameFolder(const std::filesystem::path& folder);

// One for every unit whose art is there, but for the turrets that others bring
// along.
absl::StatusOr<std::vector<Draft>> DraftGame(
    const std::filesystem::path& folder);

// An .anim, a .grp or an Animosity export.
bool IsSpriteFile(const std::filesystem::path& path);
Draft DraftSprite(const std::filesystem::path& path);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_STARCRAFT_DRAFTS_H_
