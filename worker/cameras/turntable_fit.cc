#include "worker/cameras/turntable_fit.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

using Verdict = TurntableFit::Verdict;

// A pose that leaves the tilt less leeway than this needs no others.
constexpr Degrees kEnoughLeeway{2};
// Another reading of the art must cut the residual to this share.
constexpr float kClearlyBetter = 0.5F;
// With fewer views, free headings would fit anything; with more, nobody spaces
// them unevenly.
constexpr size_t kFewestFreeHeadings = 5;
constexpr size_t kMostFreeHeadings = 18;
// With this few, a wrong tilt can hide wrong headings: the fit passes as sound,
// though with more than this share of the tolerance.
constexpr size_t kMostDeceptiveHeadings = 8;
constexpr float kSuspectResidual = 0.4F;

TurntableFit Judge(Ring ring, int pose, const CameraHints& hints) {
  const float tolerance = Tolerance(ring);
  TurntableFit fit{.pose = pose, .rings = {std::move(ring)}};
  fit.camera = FitOutlines(fit.rings, hints);
  if (fit.camera.residual <= tolerance) {
    fit.verdict = Verdict::kSound;
  } else if (fit.camera.residual <= kRoughFactor * tolerance) {
    fit.verdict = Verdict::kRough;
  }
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

// A western half that only mirrors the eastern one has been set aside. Where
// that leaves too few views to test the headings, this brings it back.
Ring WithMirroredWest(Ring ring) {
  const auto faces_east = [](const Outline& outline) {
    return Sin(outline.heading) > 0;
  };
  if (ring.size() >= kFewestFreeHeadings ||
      !std::ranges::all_of(ring, faces_east)) {
    return ring;
  }
  for (size_t i = ring.size(); i-- > 0;) {
    Outline twin{Wrapped(-ring[i].heading), ring[i].corners};
    for (Outline::Corner& corner : twin.corners) {
      corner.at.x = -corner.at.x;
    }
    ring.push_back(std::move(twin));
  }
  return ring;
}

// `fit` is the best that the stated headings of `ring` allow.
std::optional<TurntableFit> WithFreeHeadings(Ring ring, TurntableFit fit,
                                             const CameraHints& hints) {
  ring = WithMirroredWest(std::move(ring));
  if (ring.size() < kFewestFreeHeadings || ring.size() > kMostFreeHeadings) {
    return std::nullopt;
  }
  const float enough =
      std::min(Tolerance(ring), kClearlyBetter * fit.camera.residual);
  fit.camera = FitHeadings(ring, hints);
  if (fit.camera.residual > enough) return std::nullopt;
  fit.verdict = Verdict::kUnevenHeadings;
  fit.rings = {std::move(ring)};
  return fit;
}

// Adds the later sound poses to a fit whose own pose leaves the tilt loose.
TurntableFit Pooled(TurntableFit fit, std::span<const Ring> rings,
                    const CameraHints& hints) {
  if (hints.tilt || fit.camera.leeway <= kEnoughLeeway) return fit;
  for (int pose = fit.pose + 1; pose < std::ssize(rings); ++pose) {
    TurntableFit other = JudgeWithoutStrays(rings[pose], pose, hints);
    if (other.verdict == Verdict::kSound) {
      fit.rings.push_back(std::move(other.rings[0]));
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

TurntableFit FitTurntable(std::span<const Ring> rings,
                          const CameraHints& hints) {
  std::optional<TurntableFit> best;
  for (int pose = 0; pose < std::ssize(rings); ++pose) {
    TurntableFit fit = JudgeWithoutStrays(rings[pose], pose, hints);
    if (fit.verdict == Verdict::kSound) {
      const Ring& ring = rings[pose];
      if (ring.size() <= kMostDeceptiveHeadings &&
          fit.camera.residual > kSuspectResidual * Tolerance(ring)) {
        if (auto uneven = WithFreeHeadings(ring, fit, hints)) return *uneven;
      }
      return WithAxisSnapped(Pooled(std::move(fit), rings, hints), hints);
    }
    if (!best || fit.camera.residual < best->camera.residual)
      best = std::move(fit);
  }
  return WithFreeHeadings(rings[best->pose], *best, hints).value_or(*best);
}

}  // namespace eyebake
