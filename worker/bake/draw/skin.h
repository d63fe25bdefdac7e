// A shape's surface as small quads, which is what the cameras draw.

#ifndef EYEBAKE_WORKER_BAKE_DRAW_SKIN_H_
#define EYEBAKE_WORKER_BAKE_DRAW_SKIN_H_

#include <array>
#include <cstdint>
#include <vector>

#include "worker/bake/volume.h"

namespace eyebake {

// A unit vector in 32 bits, which the rasteriser carries in one lane.
using PackedNormal = int32_t;

inline PackedNormal Pack(glm::vec3 normal) {
  const glm::ivec3 level = normal * 511.0f + 512.5f;
  return level.x | level.y << 10 | level.z << 20;
}

inline glm::vec3 Unpack(PackedNormal packed) {
  const glm::ivec3 level(packed & 1023, packed >> 10 & 1023, packed >> 20);
  return glm::vec3(level - 512) * (1 / 511.0f);
}

struct Skin {
  // In unit space.
  std::vector<glm::vec3> points;
  // Outward, and smoothed over the grain of the voxels.
  std::vector<PackedNormal> normals;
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
