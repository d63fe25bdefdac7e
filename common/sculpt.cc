#include "common/sculpt.h"

#include <algorithm>
#include <cmath>

#include "common/sprite.h"
#include "common/status.h"

namespace eyebake {
namespace {

// So that it fits a frame of the art's from every side.
constexpr float kMaxReach = kMaxFrameSide / 2.0F - 8;
// Each triangle is visited voxel by voxel, so their area and their edges bound
// the work.
constexpr double kMaxArea = 100e6;

bool IsSound(const Sculpt::Corner& corner) {
  constexpr float kMaxRepeats = 1e4;
  return std::isfinite(glm::length(corner.position)) &&
         glm::length(corner.normal) <= 2 &&
         glm::length(corner.uv) <= kMaxRepeats &&
         glm::length(corner.color) <= kMaxRepeats;
}

}  // namespace

absl::Status CheckSculpt(const Sculpt& sculpt, float metre) {
  const auto is_texture = [&](std::optional<int> index) {
    return !index || (*index >= 0 && *index < std::ssize(sculpt.textures) &&
                      !sculpt.textures[*index].empty());
  };
  size_t triangles = 0;
  float reach = 0;
  double area = 0;
  double solid_area = 0;
  for (const Sculpt::Part& part : sculpt.parts) {
    const std::vector<Sculpt::Corner>& corners = part.corners;
    if (corners.size() % 3 != 0 || !std::ranges::all_of(corners, IsSound) ||
        !is_texture(part.color_texture) || !is_texture(part.glow_texture)) {
      return InvalidArgument("its vertices or materials are damaged");
    }
    triangles += corners.size() / 3;
    for (const Sculpt::Corner& corner : corners)
      reach = std::max(reach, glm::length(corner.position));
    for (size_t i = 0; i < corners.size(); i += 3) {
      const glm::vec3 from = corners[i].position;
      const float own = glm::length(glm::cross(corners[i + 1].position - from,
                                               corners[i + 2].position - from));
      area += own / 2 + glm::distance(from, corners[i + 1].position) +
              glm::distance(from, corners[i + 2].position);
      if (!part.is_team_mask) solid_area += own / 2;
    }
  }
  if (reach > kMaxReach) {
    return InvalidArgument(
        "it reaches {:.4g} m from its origin, and the most is {:.4g} m at "
        "`pixels_per_metre` = {:g}; check its scale and its place",
        reach / metre, kMaxReach / metre, metre);
  }
  if (triangles > kMaxSculptTriangles || area > kMaxArea) {
    return InvalidArgument(
        "it has {} triangles that touch {:.0f} pixels in all, and the most are "
        "{} and {:.0f}; simplify it",
        triangles, area, kMaxSculptTriangles, kMaxArea);
  }
  if (solid_area < 1) {
    return InvalidArgument(
        "it has no faces that would cover a pixel; export the mesh with its "
        "faces, in metres");
  }
  return absl::OkStatus();
}

}  // namespace eyebake
