// Lays every source of evidence on the voxels of a small sprite's visual hull.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PRIOR_EVIDENCE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PRIOR_EVIDENCE_H_

#include <span>
#include <vector>

#include "worker/model/view.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/prior/convolve.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

// The voxels are one pixel large.
struct Evidence {
  static constexpr int kFeatures = 32;

  // Those in the hull or beside it, sorted by y, then x, then z.
  std::vector<glm::ivec3> voxels;
  // How far outside the hull each lies, in pixels.
  std::vector<float> clearances;
  // A row for each. The values are about -1 to 1, and none tells left from
  // right or front from back. The weights must be trained again if one changes.
  Activations features;
};

// What the engine's rules have made of the same views.
struct Estimates {
  const Shape& shape;
  // The colours' votes; empty if the views are too far apart to match.
  const Volume& votes;
  // The unit does not stand on the ground.
  bool floats = false;
};

// Without voxels if there would be more than `most_voxels`.
Evidence GatherEvidence(std::span<const View> views, const Estimates& estimates,
                        size_t most_voxels);

// The index of the pixel that each voxel's centre falls on, or of the nearest.
std::vector<int> PixelsOf(std::span<const glm::ivec3> voxels, const View& view);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PRIOR_EVIDENCE_H_
