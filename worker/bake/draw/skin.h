// A shape's surface as small quads, which is what the cameras draw.

#ifndef EYEBAKE_WORKER_BAKE_DRAW_SKIN_H_
#define EYEBAKE_WORKER_BAKE_DRAW_SKIN_H_

#include <array>
#include <vector>

#include "worker/bake/volume.h"

namespace eyebake {

struct Skin {
  // In unit space.
  std::vector<glm::vec3> points;
  // Outward, of unit length, and smoothed over the grain of the voxels.
  std::vector<glm::vec3> normals;
  // Counter-clockwise seen from outside.
  std::vector<std::array<int, 4>> quads;
  // The corners of a few boxes that together hold every point.
  std::vector<glm::vec3> bounds;
};

// Surface nets (Gibson, 1998): a point in each cell that the surface crosses,
// and a quad across each edge that it cuts.
Skin BuildSkin(const Volume& volume);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_DRAW_SKIN_H_
