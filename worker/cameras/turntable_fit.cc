#include "worker/cameras/turntable_fit.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

using Verdict = TurntableFit::Verdict;

// Another reading of the art must cut the residual to this share.
constexpr float kClearlyBetter = 0.5F;

TurntableFit Judge(Ring ring, int pose, const CameraHints& hints) {
  TurntableFit fit{.rings = {std::move(ring)}, .poses = {pose}};
  fit.camera = FitOutlines(fit.rings, hints);
  fit.verdict = VerdictOn(fit.camera.residual, fit.rings[0]);
  return fit;
}

// The pose's own bake warns of the views that are dropped here.
TurntableFit JudgeWithoutStrays(const Ring& ring, int pose,
                                const CameraHints& hints) {
  TurntableFit best = Judge(ring, pose, hints);
  TurntableFit trial = best;
  for (int strays = MostStrayViews(ring.size());
       strays > 0 && best.camera.residual > kClearlyBetter * Tolerance(ring);
       --strays) {
    Ring rest = trial.rings[0];
    rest.erase(rest.begin() + OddestOutline(rest, trial.camera.tilt,
                                            trial.camera.axis_offset));
    trial = Judge(std::move(rest), pose, hints);
    if (trial.verdict == Verdict::kSound &&
        trial.camera.residual < kClearlyBetter * best.camera.residual) {
      best = trial;
    }
  }
  return best;
}

// Adds the later sound poses to a fit whose own pose leaves the tilt loose.
TurntableFit Pooled(TurntableFit fit, std::span<const Ring> rings,
                    const CameraHints& hints) {
  if (hints.tilt || fit.camera.leeway <= kEnoughLeeway) return fit;
  for (int pose = fit.poses[0] + 1; pose < std::ssize(rings); ++pose) {
    TurntableFit other = JudgeWithoutStrays(rings[pose], pose, hints);
    if (other.verdict == Verdict::kSound) {
      fit.rings.push_back(std::move(other.rings[0]));
      fit.poses.push_back(pose);
    }
  }
  fit.camera = FitOutlines(fit.rings, hints);
  return fit;
}

// Over half a circle of views, a slip of the axis passes for one of the tilt.
// An axis that is all but on a pixel's edge or centre is surely there.
TurntableFit WithAxisSnapped(TurntableFit fit, CameraHints hints) {
  constexpr double kSnap = 0.125;
  const double snapped = RoundedTo(fit.camera.axis_offset, kAxisStep);
  if (hints.axis_offset || std::abs(snapped - fit.camera.axis_offset) > kSnap)
    return fit;
  hints.axis_offset = snapped;
  fit.camera = FitOutlines(fit.rings, hints);
  return fit;
}

}  // namespace

Verdict VerdictOn(float residual, const Ring& ring) {
  const float tolerance = Tolerance(ring);
  if (residual <= tolerance) return Verdict::kSound;
  return residual <= kRoughFactor * tolerance ? Verdict::kRough
                                              : Verdict::kNoCamera;
}

TurntableFit FitTurntable(std::span<const Ring> rings,
                          const CameraHints& hints) {
  std::optional<TurntableFit> best;
  for (int pose = 0; pose < std::ssize(rings); ++pose) {
    TurntableFit fit = JudgeWithoutStrays(rings[pose], pose, hints);
    if (fit.verdict == Verdict::kSound) {
      return WithAxisSnapped(Pooled(std::move(fit), rings, hints), hints);
    }
    if (!best || fit.camera.residual < best->camera.residual)
      best = std::move(fit);
  }
  return *std::move(best);
}

}  // namespace eyebake
