// No frame looks from below, so the carve leaves a cone under everything. This
// finds where each dexel really ends.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_UNDERSIDE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_UNDERSIDE_H_

#include <optional>
#include <span>
#include <vector>

#include "common/unit_spec.h"
#include "worker/reconstruct/shape/dexels.h"

namespace eyebake {

struct UndersideRule {
  Underside underside = Underside::kCut;
  Degrees tilt;
  // Art pixels per voxel.
  float voxel = 1;
  // With any, what was not measured was not seen.
  Depth depth = Depth::kNone;
  // All below this z of unit space is cut off flat.
  std::optional<float> cut;
};

// The height of each dexel's floor, in voxels; one at or above its top removes
// it.
std::vector<float> FindFloors(const Dexels& dexels,
                              std::span<const LowPoint> lowest_seen,
                              const UndersideRule& rule);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_UNDERSIDE_H_
