// Finds the camera that drew a unit.

#ifndef EYEBAKE_WORKER_CAMERAS_CALIBRATE_H_
#define EYEBAKE_WORKER_CAMERAS_CALIBRATE_H_

#include <span>

#include "common/sprite.h"
#include "worker/model/calibration.h"

namespace eyebake {

// `poses` are a few of the unit's, first pose first; any may be empty or no
// turntable. Art that fits no camera gets the best guess and a warning.
CalibrationResult Calibrate(std::span<const PoseArt> poses,
                            const CameraHints& hints,
                            const OtherTilts& others = {});

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_CALIBRATE_H_
