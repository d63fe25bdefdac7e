// A volume's surface in few triangles.

#ifndef EYEBAKE_WORKER_EXPORT_SIMPLIFY_H_
#define EYEBAKE_WORKER_EXPORT_SIMPLIFY_H_

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "worker/model/surface.h"

namespace eyebake {

struct Triangles {
  // In unit space.
  std::vector<glm::vec3> points;
  // Three to a triangle, counter-clockwise seen from outside.
  std::vector<uint32_t> indices;

  size_t count() const { return indices.size() / 3; }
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

Triangles TrianglesOf(const Surface& surface,
                      std::span<const Surface::Quad> quads);

// It strays from the volume by a fraction of a voxel, or by as much more as
// `max_triangles` demands.
Triangles Simplify(const Volume& volume, int max_triangles);

// As few as a quarter of the triangles, on the same points. They stray by at
// most `error` of the whole's size.
std::vector<uint32_t> Coarsen(std::span<const glm::vec3> points,
                              std::vector<uint32_t> indices, float error);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_SIMPLIFY_H_
