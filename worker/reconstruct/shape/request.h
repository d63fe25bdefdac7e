// All that a pose's models depend on, besides its art.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_REQUEST_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_REQUEST_H_

#include <optional>

#include "common/settings.h"
#include "worker/model/calibration.h"

namespace eyebake {

struct ShapeRequest {
  ShapeSettings settings;
  Calibration calibration;
  // For a turret: the z, in its own unit space, at which it is cut flat.
  std::optional<float> seat;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_REQUEST_H_
