// Takes away the scraps that float round a building.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_GROUNDED_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_GROUNDED_H_

#include "worker/model/volume.h"

namespace eyebake {

// Without the small pieces that do not reach down to `ground`.
Volume Grounded(const Volume& volume, float ground);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_GROUNDED_H_
