// A relief as a volume.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_RELIEF_VOXELIZE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_RELIEF_VOXELIZE_H_

#include <cstdint>

#include "worker/model/volume.h"
#include "worker/reconstruct/relief/relief.h"

namespace eyebake {

// The solid between the relief's front and back, and its hidden surfaces,
// within the outline that `coverage` draws.
Volume Voxelize(const Relief& relief, const Image<uint8_t>& coverage,
                float voxel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_RELIEF_VOXELIZE_H_
