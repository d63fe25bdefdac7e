// The camera that drew a unit's art, and how far it can be trusted.

#ifndef EYEBAKE_WORKER_BAKE_CALIBRATION_H_
#define EYEBAKE_WORKER_BAKE_CALIBRATION_H_

#include <optional>
#include <string>
#include <vector>

#include "common/unit_spec.h"

namespace eyebake {

// What poses depend on. Fitted values are rounded, so that a small edit to the
// art leaves them, and with them the other poses' results, as they were.
struct Calibration {
  Degrees tilt{45};
  // How far the turning axis lies right of the frames' pivots, in pixels.
  float axis_offset = 0;
  // Absent when the art has no usable depth.
  std::optional<DepthCode> depth_code;
};

// Diagnostics for the artist. Nothing that is baked depends on them.
struct CalibrationReport {
  struct Sample {
    Degrees tilt;
    // How far the outlines disagree at that tilt, in pixels.
    float residual = 0;
  };

  // "roster", "outlines", "turret", "normals" or "default".
  std::string tilt_source;
  std::vector<Sample> tilt_curve;
  std::optional<float> residual;
  // The cross-checks.
  std::optional<Degrees> hull_tilt;
  std::optional<Degrees> normals_tilt;
  std::vector<std::string> warnings;
};

struct CalibrationResult {
  Calibration values;
  CalibrationReport report;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_CALIBRATION_H_
