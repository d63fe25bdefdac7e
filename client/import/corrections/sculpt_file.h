// Reads the .glb that a unit's `model` names.

#ifndef EYEBAKE_CLIENT_IMPORT_CORRECTIONS_SCULPT_FILE_H_
#define EYEBAKE_CLIENT_IMPORT_CORRECTIONS_SCULPT_FILE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/sculpt.h"

namespace eyebake {

inline constexpr int64_t kMaxSculptFileBytes = int64_t{512} << 20;

// What its scene shows at rest, without collision shapes and coarser levels.
// One of its metres is `metre` pixels. The result has passed CheckSculpt().
absl::StatusOr<Sculpt> ParseSculpt(std::string_view glb, float metre);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CORRECTIONS_SCULPT_FILE_H_
