// Settles how a unit's depth layer is read, and checks what the roster says.

#ifndef EYEBAKE_WORKER_CAMERAS_DEPTH_CODE_H_
#define EYEBAKE_WORKER_CAMERAS_DEPTH_CODE_H_

#include <span>

#include "worker/cameras/depth_fit.h"

namespace eyebake {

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

#endif  // EYEBAKE_WORKER_CAMERAS_DEPTH_CODE_H_
