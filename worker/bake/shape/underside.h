// No frame looks from below, so the carve leaves a cone under everything. This
// finds where each pillar really ends.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_UNDERSIDE_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_UNDERSIDE_H_

#include <optional>
#include <span>
#include <vector>

#include "common/unit_spec.h"
#include "worker/bake/shape/pillars.h"

namespace eyebake {

// Heights are in voxels.
struct UndersideRule {
  Underside underside = Underside::kCut;
  Degrees tilt;
  // The art has a depth layer, so what was not measured was not seen.
  bool measured = false;
  // All below is cut off flat.
  std::optional<float> seat;
};

// The height of each pillar's floor; one at or above its top removes it.
// `lowest_seen` has each pillar's lowest measured point, or infinity.
std::vector<float> FindFloors(const Pillars& pillars,
                              std::span<const float> lowest_seen,
                              const UndersideRule& rule);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_UNDERSIDE_H_
