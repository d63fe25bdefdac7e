// Fits the code of a turntable's depth layer.

#ifndef EYEBAKE_WORKER_CAMERAS_DEPTH_FIT_H_
#define EYEBAKE_WORKER_CAMERAS_DEPTH_FIT_H_

#include <optional>
#include <span>

#include "common/sprite.h"
#include "worker/model/calibration.h"

namespace eyebake {

// What depth may refine of the camera that the outlines gave.
struct FreeValues {
  // By so much.
  Degrees tilt;
  bool axis = false;
};

// A pixel that one view lifts to 3D must land on the surface that a nearby view
// shows. Returns `start` with the depth code and gamma for which that holds
// best, or nothing if it holds for none. `per_pixel` is negative if smaller
// levels are nearer. `frames` are the distinct views of one pose.
std::optional<Calibration> FitDepth(std::span<const Frame> frames,
                                    const Calibration& start, FreeValues free);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_DEPTH_FIT_H_
