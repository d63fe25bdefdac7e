// Writes the underside and the thin parts into a carved hull.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_FINISH_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_FINISH_H_

#include <span>

#include "worker/bake/shape/pillars.h"
#include "worker/bake/shape/thin_parts.h"
#include "worker/bake/volume.h"

namespace eyebake {

// `hull` with each of its pillars cut at its floor, and the patches added. No
// band is left around what is gone.
Volume Finish(const Volume& hull, const Pillars& pillars,
              std::span<const float> floors, std::span<const Patch> patches);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_FINISH_H_
