// The limit of a sheet, which the client foresees and the worker enforces.

#ifndef EYEBAKE_COMMON_SHEET_LIMIT_H_
#define EYEBAKE_COMMON_SHEET_LIMIT_H_

#include <cstddef>
#include <glm/vec2.hpp>

#include "absl/status/status.h"
#include "common/image.h"

namespace eyebake {

// What to do about an eye-level sheet that is too large.
inline constexpr char kSheetAdvice[] =
    "split the unit with `poses`, lower `eye_directions` or `eye_scale`, or "
    "use --outputs "
    "atlas";

// InvalidArgument if a grid of such cells would pass an image's limits.
absl::Status CheckSheetSize(glm::ivec2 cell, size_t directions, size_t poses);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_SHEET_LIMIT_H_
