// Drops loose pieces that the carve left, though no view shows them.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_SCRAPS_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_SCRAPS_H_

#include <span>

#include "worker/bake/shape/pillars.h"
#include "worker/bake/shape/sight.h"

namespace eyebake {

// Raises to their tops the `floors` of each loose piece that every view can do
// without, because larger pieces already fill that part of its outline.
void DropScraps(const Pillars& pillars, std::span<const Sight> sights,
                float voxel, std::span<float> floors);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_SCRAPS_H_
