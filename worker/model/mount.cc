#include "worker/model/mount.h"

#include <cmath>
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
  glm::dvec3 columns[3] = {};
  glm::dvec3 target(0);
  for (const TurretOffset& entry : offsets) {
    const Camera camera(entry.heading, tilt);
    const glm::dvec3 right = camera.UnitDirection({1, 0, 0});
    const glm::dvec3 down = camera.UnitDirection({0, 1, 0});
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

float FindSeat(const Volume& hull, glm::vec3 mount) {
  // The median over a twelfth of the hull's width ignores a hatch or a hole.
  const int reach = 1 + (hull.high().x - hull.low().x) / 24;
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
