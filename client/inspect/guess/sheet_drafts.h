// Proposes roster entries for images and atlases.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_SHEET_DRAFTS_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_SHEET_DRAFTS_H_

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"
#include "client/inspect/guess/draft.h"
#include "client/roster/problems.h"

namespace eyebake {

// A file that is another's layer, or one direction of several, gets no entry of
// its own.
std::vector<Draft> DraftSheets(std::vector<std::filesystem::path> images,
                               Problems& problems);

// `index` is JSON or CSV.
absl::StatusOr<Draft> DraftAtlas(const std::filesystem::path& index);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_SHEET_DRAFTS_H_
