// Gives the body back what another thing hides of it. Clearing those pixels
// would carve a tunnel.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PARTS_OCCLUSION_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PARTS_OCCLUSION_H_

#include <span>

#include "common/sprite.h"
#include "worker/model/calibration.h"
#include "worker/views/mask.h"

namespace eyebake {

// Takes each frame's occluder out. A pixel of it stays, in the colours around,
// if its ray meets a point that most of the `distinct` frames show as body.
void RemoveOccluders(std::span<const Mask> occluders,
                     std::span<const int> distinct,
                     const Calibration& calibration, std::span<Frame> frames);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PARTS_OCCLUSION_H_
