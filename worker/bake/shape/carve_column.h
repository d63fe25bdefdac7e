// The carve's inner loop, in 16-bit lanes.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_CARVE_COLUMN_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_CARVE_COLUMN_H_

#include <cstdint>
#include <span>

#include "worker/bake/shape/carve_table.h"
#include "worker/bake/volume.h"

namespace eyebake {

// Writes the verdict of all `probes`, as Clearance() gives it, for the voxels
// of `extent`, which every probe must cover. `outvoted` is in the carve's fine
// steps, and `levels` has room for kLaneOverrun more. Every vector unit gives
// the same levels.
void CarveColumn(std::span<const Probe> probes, Volume::Extent extent,
                 int16_t outvoted, Volume::Level* levels);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_CARVE_COLUMN_H_
