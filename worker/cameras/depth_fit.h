// Settles how a unit's depth layer is read.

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

// The distinct views of a pose that has depth.
struct DepthSample {
  std::span<const Frame> frames;
  // The camera fits them as one solid.
  bool turns = false;
};

// Sets the depth code and gamma of `result`, whose camera is known. A stated
// code is kept, unless it is the right one in 16-bit levels.
void ReadDepthCode(const DepthSample& sample, const CameraHints& hints,
                   FreeValues free, CalibrationResult& result);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_DEPTH_FIT_H_
