// The carve's inner loop, in 16-bit lanes.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_COLUMN_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_COLUMN_H_

#include <cstdint>
#include <span>

#include "worker/model/volume.h"
#include "worker/reconstruct/shape/carve_table.h"

namespace eyebake {

// How far the second most sceptical view overrules the first, in fine steps.
struct Outvoting {
  int16_t outline = 0;
  int16_t depth = 0;
};

// Writes the verdict of all `probes` for the voxels of `extent`, which every
// probe must cover. `levels` has room for kLaneOverrun more. Every vector unit
// gives the same levels.
void CarveColumn(std::span<const Probe> probes, Volume::Extent extent,
                 Outvoting outvoting, Volume::Level* levels);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_COLUMN_H_
