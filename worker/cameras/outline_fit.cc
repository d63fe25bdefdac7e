#include "worker/cameras/outline_fit.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace eyebake {
namespace {

constexpr int kScanStep = 5;

// The tilt stays as given; the axis is fitted unless it is hinted.
OutlineFit FitAxis(std::span<const Ring> rings, Degrees tilt,
                   const CameraHints& hints) {
  std::vector<Tangency> tangencies;
  for (const Ring& ring : rings) {
    const std::vector<Tangency> more = FindTangencies(ring, tilt);
    tangencies.insert(tangencies.end(), more.begin(), more.end());
  }
  OutlineFit fit{.tilt = tilt, .axis_offset = hints.axis_offset.value_or(0)};
  constexpr int kReweightings = 6;
  for (int round = 0; !hints.axis_offset && round < kReweightings; ++round) {
    double pull = 0;
    double stiffness = 1e-9;
    for (const Tangency& tangency : tangencies) {
      const double gap = tangency.Gap(fit.axis_offset);
      const double weight = 1 / std::max(std::abs(gap), kOutlineNoise);
      pull += weight * gap * tangency.gap_per_offset;
      stiffness += weight * tangency.gap_per_offset * tangency.gap_per_offset;
    }
    fit.axis_offset += static_cast<float>(pull / stiffness);
  }
  fit.residual = Residual(tangencies, fit.axis_offset);
  return fit;
}

// Walks downhill from `best` in steps that halve.
OutlineFit RefineTilt(std::span<const Ring> rings, OutlineFit best, double step,
                      const CameraHints& hints) {
  constexpr double kFinestStep = 0.03;
  for (; !hints.tilt && step > kFinestStep; step /= 2) {
    const Degrees centre = best.tilt;
    for (const Degrees tilt :
         {centre - Degrees(step), centre + Degrees(step)}) {
      const double size = std::abs(tilt.value());
      if (size < kLowestTilt || size > kHighestTilt) continue;
      const OutlineFit fit = FitAxis(rings, tilt, hints);
      if (fit.residual < best.residual) best = fit;
    }
  }
  return best;
}

OutlineFit FitInOneSense(std::span<const Ring> rings, double sense,
                         const CameraHints& hints) {
  if (hints.tilt) return FitAxis(rings, *hints.tilt * sense, hints);
  OutlineFit best{.residual = std::numeric_limits<float>::max()};
  for (int tilt = kLowestTilt; tilt <= kHighestTilt; tilt += kScanStep) {
    const OutlineFit fit = FitAxis(rings, Degrees(tilt * sense), hints);
    if (fit.residual < best.residual) best = fit;
  }
  return RefineTilt(rings, best, kScanStep / 2.0, hints);
}

// Takes the squared residual as a parabola in the tilt.
Degrees Leeway(std::span<const Ring> rings, const OutlineFit& fit,
               const CameraHints& hints) {
  constexpr double kProbe = 5;
  constexpr double kGrowth = 1.25;
  // Outlines on a grid of pixels are never truly better than this.
  constexpr double kLeastResidual = 0.1;
  double rise = 0;
  for (const double side : {-kProbe, kProbe}) {
    const double there =
        FitAxis(rings, fit.tilt + Degrees(side), hints).residual;
    rise += (there * there - double{fit.residual} * fit.residual) / 2;
  }
  return Degrees(kProbe * std::max<double>(fit.residual, kLeastResidual) *
                 std::sqrt((kGrowth * kGrowth - 1) / std::max(rise, 1e-9)));
}

}  // namespace

OutlineFit FitOutlines(std::span<const Ring> rings, const CameraHints& hints) {
  // The roster's own sense is believed unless the other is clearly better.
  constexpr float kClearlyBetter = 0.6F;
  const OutlineFit stated = FitInOneSense(rings, 1, hints);
  const OutlineFit reversed = FitInOneSense(rings, -1, hints);
  OutlineFit best =
      reversed.residual < kClearlyBetter * stated.residual ? reversed : stated;
  best.leeway = Leeway(rings, best, hints);
  return best;
}

std::vector<CalibrationReport::Sample> TiltCurve(std::span<const Ring> rings,
                                                 const CameraHints& hints) {
  std::vector<CalibrationReport::Sample> curve;
  for (int tilt = kLowestTilt; tilt <= kHighestTilt; ++tilt) {
    curve.push_back(
        {Degrees(tilt), FitAxis(rings, Degrees(tilt), hints).residual});
  }
  return curve;
}

}  // namespace eyebake
