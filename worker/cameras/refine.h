// Finds the simplest cameras that explain art which a plain turntable does not,
// or not closely.

#ifndef EYEBAKE_WORKER_CAMERAS_REFINE_H_
#define EYEBAKE_WORKER_CAMERAS_REFINE_H_

#include <optional>
#include <span>
#include <vector>

#include "worker/cameras/bundle.h"
#include "worker/cameras/turntable_fit.h"

namespace eyebake {

// The distinct views of a few poses, and their outlines.
struct TurningPoses {
  std::span<const std::vector<Frame>> frames;
  std::span<const Ring> rings;
  // No direction was passed over, so each can have its own correction.
  bool complete = true;
};

struct Refinement {
  // The best fit at a tilt, and at an axis if one is given.
  BundleFit At(Degrees tilt, std::optional<float> axis_offset) const;
  // The same, rounded. Nothing if it is no camera that could have drawn the
  // art.
  std::optional<Calibration> Settled(Degrees tilt, float axis_offset) const;
  // The residual at each whole tilt, with the other values as they are.
  std::vector<CalibrationReport::Sample> TiltCurve() const;

  Bundle bundle;
  Freedoms model;
  BundleFit fit;
  // How far the true tilt may be from the fit's.
  Degrees leeway;
};

// Adds perspective, shifts and free headings to `plain`, each only if the
// outlines then agree clearly better, and adjusts that model to the colours
// too. Nothing if `plain` needs no more, or nothing helps.
std::optional<Refinement> Refine(const TurningPoses& poses,
                                 const TurntableFit& plain,
                                 std::optional<float> axis_offset);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_REFINE_H_
