// Puts back the blades, sails and rigging that slip between voxel centres.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_THIN_PARTS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_THIN_PARTS_H_

#include <span>
#include <vector>

#include "worker/model/volume.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {

// A voxel whose level is to be at most this.
struct Patch {
  glm::ivec3 voxel;
  Volume::Level level;
};

// The voxels of a thin shell over the `lost` points, as far as the
// views nearly allow it. They are sorted by y, then x, then z.
std::vector<Patch> PatchThinParts(std::span<const ViewField> fields,
                                  std::span<const Measurement> lost,
                                  float voxel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_THIN_PARTS_H_
