#include "worker/bake/turret.h"

#include <cmath>

namespace eyebake {

glm::vec3 FitMount(std::span<const TurretOffset> offsets, Degrees tilt) {
  // The normal equations of offset = (right . mount, down . mount).
  glm::dvec3 columns[3] = {};
  glm::dvec3 target(0);
  for (const TurretOffset& entry : offsets) {
    const Camera camera(entry.heading, tilt);
    const glm::dvec3 right = camera.right;
    const glm::dvec3 down = camera.down;
    for (int i = 0; i < 3; ++i) columns[i] += right * right[i] + down * down[i];
    target += right * double{entry.offset.x} + down * double{entry.offset.y};
  }
  const auto determinant = [](glm::dvec3 a, glm::dvec3 b, glm::dvec3 c) {
    return glm::dot(a, glm::cross(b, c));
  };
  const double whole = determinant(columns[0], columns[1], columns[2]);
  if (std::abs(whole) < 1e-4) {
    return {0, 0, columns[2].z > 0 ? target.z / columns[2].z : 0};
  }
  return glm::dvec3(determinant(target, columns[1], columns[2]),
                    determinant(columns[0], target, columns[2]),
                    determinant(columns[0], columns[1], target)) /
         whole;
}

}  // namespace eyebake
