// StarCraft's overlay files (.lol, .loa and so on): points on each frame.

#ifndef EYEBAKE_FORMATS_LO_H_
#define EYEBAKE_FORMATS_LO_H_

#include <glm/vec2.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

// Per frame, as many points as every other frame has, in classic pixels from
// the unit's position with y down.
using OverlayPoints = std::vector<std::vector<glm::ivec2>>;

inline constexpr glm::ivec2 kUnusedOverlayPoint{127, 127};

// Yields at least one frame and one point.
absl::StatusOr<OverlayPoints> ParseLo(std::string_view bytes);

// Coordinates must fit a signed byte.
std::string WriteLo(const OverlayPoints& frames);

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_LO_H_
