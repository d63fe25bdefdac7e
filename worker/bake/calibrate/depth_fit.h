// Fits the code of a turntable's depth layer.

#ifndef EYEBAKE_WORKER_BAKE_CALIBRATE_DEPTH_FIT_H_
#define EYEBAKE_WORKER_BAKE_CALIBRATE_DEPTH_FIT_H_

#include <optional>
#include <span>

#include "common/sprite.h"
#include "worker/bake/calibration.h"

namespace eyebake {

// A pixel that one view lifts to 3D must land on the surface that a nearby view
// shows. Returns the camera and depth code for which that holds best, starting
// from the tilt and axis of `start` and leaving hinted values alone; or nothing
// if it holds for none. `per_pixel` is negative if smaller levels are nearer.
// `frames` are the distinct views of one pose.
std::optional<Calibration> FitDepth(std::span<const Frame> frames,
                                    const Calibration& start,
                                    const CameraHints& hints);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_CALIBRATE_DEPTH_FIT_H_
