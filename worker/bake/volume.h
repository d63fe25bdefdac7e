// A shape, as a signed distance near its surface.

#ifndef EYEBAKE_WORKER_BAKE_VOLUME_H_
#define EYEBAKE_WORKER_BAKE_VOLUME_H_

#include <cstdint>
#include <functional>
#include <span>

#include "common/geometry.h"

namespace eyebake {

// Voxel v has its centre at (v + 0.5) * voxel() in unit space. Distances are in
// voxels, negative inside, and clamped to +-kBand; only those within the band
// are stored, so memory follows the surface. Const methods are thread-safe.
class Volume {
 public:
  static constexpr float kBand = 2;

  // Distances of the voxels (x, y, z), (x, y, z + 1) and so on.
  using RunVisitor =
      std::function<void(int z, std::span<const float> distances)>;

  bool empty() const;
  float voxel() const;
  // Every voxel outside [low, high) is at +kBand.
  glm::ivec3 low() const;
  glm::ivec3 high() const;

  float Distance(glm::ivec3 voxel) const;
  // Interpolated, at a point of unit space.
  float Sample(glm::vec3 point) const;
  // The distances of one column, from (x, y, z) upward.
  void ReadColumn(int x, int y, int z, std::span<float> distances) const;
  // Visits a column's stored runs from below. Every voxel next to a change of
  // sign is in a run, and the voxels between two runs share their ends' sign.
  void ForEachRun(int x, int y, const RunVisitor& visit) const;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_VOLUME_H_
