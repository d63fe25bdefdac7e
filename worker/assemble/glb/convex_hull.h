// A collision shape.

#ifndef EYEBAKE_WORKER_ASSEMBLE_GLB_CONVEX_HULL_H_
#define EYEBAKE_WORKER_ASSEMBLE_GLB_CONVEX_HULL_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/geometry.h"

namespace eyebake {

struct ConvexHull {
  std::vector<glm::vec3> points;
  // Three to a triangle, counter-clockwise seen from outside.
  std::vector<uint32_t> indices;
};

// The hull of those of the points that lie furthest in any of 98 directions, so
// it has under the 255 triangles that physics engines allow. Empty if they do
// not span a solid.
ConvexHull CoarseHull(std::span<const glm::vec3> points);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_GLB_CONVEX_HULL_H_
