// Puts back the blades, sails and rigging that slip between voxel centres.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_THIN_PARTS_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_THIN_PARTS_H_

#include <span>
#include <vector>

#include "worker/bake/shape/sight.h"
#include "worker/bake/volume.h"

namespace eyebake {

// A voxel whose level is to be at most this.
struct Patch {
  glm::ivec3 voxel;
  Volume::Level level;
};

// The voxels of a thin skin over the `lost` points, as far as the
// views nearly allow it. They are sorted by y, then x, then z.
std::vector<Patch> PatchThinParts(std::span<const Sight> sights,
                                  std::span<const Measurement> lost,
                                  float voxel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_THIN_PARTS_H_
