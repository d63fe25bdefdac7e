// Writes the underside and the thin parts into a carved hull.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FINISH_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FINISH_H_

#include <span>

#include "worker/model/volume.h"
#include "worker/reconstruct/shape/dexels.h"
#include "worker/reconstruct/shape/thin_parts.h"

namespace eyebake {

// `hull` with each of its dexels cut at its floor, and the patches added. No
// band is left around what is gone.
Volume Finish(const Volume& hull, const Dexels& dexels,
              std::span<const float> floors, std::span<const Patch> patches);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FINISH_H_
