// The surface of a volume, as triangles.

#ifndef EYEBAKE_WORKER_EXPORT_SURFACE_H_
#define EYEBAKE_WORKER_EXPORT_SURFACE_H_

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "worker/bake/volume.h"

namespace eyebake {

struct Surface {
  // In unit space.
  std::vector<glm::vec3> points;
  // Three to a triangle, counter-clockwise seen from outside.
  std::vector<uint32_t> indices;

  size_t triangles() const { return indices.size() / 3; }
  std::array<glm::vec3, 3> Corners(size_t triangle) const {
    return {points[indices[3 * triangle]], points[indices[3 * triangle + 1]],
            points[indices[3 * triangle + 2]]};
  }
  // Outward, and as long as the triangle's area.
  glm::vec3 AreaNormal(size_t triangle) const {
    const auto [a, b, c] = Corners(triangle);
    return glm::cross(b - a, c - a) / 2.0F;
  }
};

// `vector` at length 1, or straight up if it has no direction.
inline glm::vec3 DirectionOrUp(glm::vec3 vector) {
  const float length = glm::length(vector);
  return length > 1e-12F ? vector / length : glm::vec3(0, 0, 1);
}

// Closed, with a point wherever the distance changes sign between two voxels.
// Inside voxels that share only an edge are joined, so thin parts stay whole.
// It comes in slabs along y, each ended once it has `slab_triangles`; the
// points where two meet are equal in both.
void ExtractSurface(const Volume& volume, size_t slab_triangles,
                    const std::function<void(Surface)>& on_slab);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_SURFACE_H_
