// A volume's surface as small quads: what is drawn, and what exports simplify.

#ifndef EYEBAKE_WORKER_MODEL_SURFACE_H_
#define EYEBAKE_WORKER_MODEL_SURFACE_H_

#include <array>
#include <cstdint>
#include <vector>

#include "worker/model/volume.h"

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

// `vector` at length 1, or straight up if it has no direction.
inline glm::vec3 DirectionOrUp(glm::vec3 vector) {
  const float length = glm::length(vector);
  return length > 1e-12F ? vector / length : glm::vec3(0, 0, 1);
}

struct Surface {
  // The triangles abc and acd, counter-clockwise seen from outside. A lone
  // triangle repeats its last point.
  using Quad = std::array<int, 4>;

  // In unit space. Both lists rise along y.
  std::vector<glm::vec3> points;
  std::vector<Quad> quads;
  // The corners of a few boxes that together hold every point.
  std::vector<glm::vec3> bounds;
};

// Closed, with a point wherever the distance changes sign between two voxels.
// Inside voxels that share only an edge are joined, so thin parts stay whole.
Surface ExtractSurface(const Volume& volume);

// The least z. The surface must have a point.
float Lowest(const Surface& surface);

// For each point: outward, and smoothed over the grain of the voxels.
std::vector<PackedNormal> SmoothNormals(const Surface& surface);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_SURFACE_H_
