#include "client/plan/sheet_estimate.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "common/sheet_limit.h"
#include "common/status.h"

namespace eyebake {
namespace {

// How far a pose reaches up or down at eye level. From above, its length adds
// to its picture's height, so this is the least that the picture allows.
float EyeReach(const PoseSize& pose, std::optional<Degrees> tilt) {
  // No flat thing looks as round as this from a game's camera.
  constexpr float kUpright = 0.9F;
  // Where no tilt is stated.
  constexpr Degrees kSteepest(60);
  const float across = pose.reach.x;
  const float up = pose.reach.y;
  if (pose.views <= 1) return up;
  const Camera camera(Degrees(0),
                      std::min(tilt.value_or(kSteepest), kSteepest));
  const float standing =
      (up - across * std::abs(camera.ray.z)) / std::abs(camera.down.z);
  if (!tilt) return up >= kUpright * across ? up : std::min(standing, up);
  return up >= kUpright * across ? std::max(standing, up) : standing;
}

}  // namespace

absl::Status CheckSheetWillFit(const PackedUnit& unit) {
  if (unit.poses.empty()) return absl::OkStatus();
  glm::vec2 reach(0);
  for (const PackedPose& pose : unit.poses) {
    reach = glm::max(
        reach, {pose.size.reach.x, EyeReach(pose.size, unit.spec.camera.tilt)});
  }
  const glm::ivec2 cell =
      2 * (glm::ivec2(glm::min(reach, float{kMaxImageSide})) + 1);
  return Annotate(
      CheckSheetSize(cell, unit.spec.poses[0].settings.eye_headings.size(),
                     unit.poses.size()),
      unit.spec.name);
}

}  // namespace eyebake
