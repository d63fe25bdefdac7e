// Fits a camera to the convex outlines of a unit's poses.

#ifndef EYEBAKE_WORKER_CAMERAS_OUTLINE_FIT_H_
#define EYEBAKE_WORKER_CAMERAS_OUTLINE_FIT_H_

#include <optional>
#include <span>
#include <vector>

#include "worker/model/calibration.h"
#include "worker/views/outline.h"

namespace eyebake {

// The tilts that are tried, in degrees.
inline constexpr int kLowestTilt = 5;
inline constexpr int kHighestTilt = 85;
// The middle of the range in which such art is drawn.
inline constexpr Degrees kUsualTilt{40};

// The outlines of one pose's distinct views.
using Ring = std::vector<Outline>;

struct OutlineFit {
  // Negative if the directions run the other way round.
  Degrees tilt;
  float axis_offset = 0;
  // As Residual() gives it.
  float residual = 0;
  // How far the tilt can move before the residual grows by a quarter.
  Degrees leeway;
};

// The best tilt and axis, of those that `hints` leave open. A stated tilt may
// still change its sign.
OutlineFit FitOutlines(std::span<const Ring> rings, const CameraHints& hints);

// The residual at each whole tilt from 5 to 85 degrees.
std::vector<CalibrationReport::Sample> TiltCurve(std::span<const Ring> rings,
                                                 const CameraHints& hints);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_OUTLINE_FIT_H_
