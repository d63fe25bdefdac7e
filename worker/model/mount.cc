#include "worker/model/mount.h"

#include <cmath>
#include <glm/matrix.hpp>
#include <optional>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// The z at which a column of the hull ends above; nothing if it is empty.
std::optional<float> RoofAt(const Volume& hull, int x, int y) {
  const Volume::Extent extent = hull.ColumnExtent(x, y);
  for (int z = extent.high - 1; z >= extent.low; --z) {
    const float here = hull.Distance({x, y, z});
    if (here >= 0) continue;
    const float above = hull.Distance({x, y, z + 1});
    return (static_cast<float>(z) + 0.5F + here / (here - above)) *
           hull.voxel();
  }
  return std::nullopt;
}

}  // namespace

glm::vec3 FitMount(std::span<const TurretOffset> offsets, Degrees tilt) {
  // The normal equations of offset = (right . mount, down . mount).
  glm::dmat3 stiffness(0);
  glm::dvec3 target(0);
  for (const TurretOffset& entry : offsets) {
    const Camera camera(entry.heading, tilt);
    const glm::dvec3 right = camera.UnitDirection({1, 0, 0});
    const glm::dvec3 down = camera.UnitDirection({0, 1, 0});
    stiffness +=
        glm::outerProduct(right, right) + glm::outerProduct(down, down);
    target += right * double{entry.offset.x} + down * double{entry.offset.y};
  }
  if (std::abs(glm::determinant(stiffness)) >= 1e-4)
    return glm::inverse(stiffness) * target;
  return {0, 0, stiffness[2].z > 0 ? target.z / stiffness[2].z : 0};
}

float FindSeat(const Volume& hull, glm::vec3 mount) {
  // The median ignores a hatch, a hole or an aerial. It is over a twelfth of
  // the hull's width, and at least this many pixels about the mount.
  constexpr float kLeastReach = 4;
  const int reach =
      std::max(1 + (hull.high().x - hull.low().x) / 24,
               static_cast<int>(std::ceil(kLeastReach / hull.voxel())));
  const glm::ivec2 centre = glm::floor(glm::vec2(mount) / hull.voxel());
  std::vector<float> roofs;
  for (int y = centre.y - reach; y <= centre.y + reach; ++y) {
    for (int x = centre.x - reach; x <= centre.x + reach; ++x) {
      if (const std::optional<float> roof = RoofAt(hull, x, y))
        roofs.push_back(*roof);
    }
  }
  if (roofs.empty()) return 0;
  return static_cast<float>(RoundedTo(Quantile(roofs, 0.5) - mount.z, 1));
}

}  // namespace eyebake
