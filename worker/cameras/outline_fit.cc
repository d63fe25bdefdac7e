#include "worker/cameras/outline_fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace eyebake {
namespace {

constexpr int kLowestTilt = 5;
constexpr int kHighestTilt = 85;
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

// The turn that brings most of `shifts` near zero; of equals, the smallest.
double CommonestShift(std::span<const double> shifts) {
  constexpr double kSame = 3;
  const auto merit = [&](double shift) {
    return std::pair(
        std::ranges::count_if(
            shifts, [&](double s) { return std::abs(s - shift) < kSame; }),
        -std::abs(shift));
  };
  return std::ranges::max(shifts, {}, merit);
}

// An isometric or hexagonal grid moves all the diagonal headings at once, which
// a search by one at a time cannot follow. Returns each heading's turn under
// the best such move.
std::vector<double> DiagonalShifts(const Ring& ring, const CameraHints& hints) {
  constexpr int kMostShift = 20;
  constexpr int kShiftStep = 2;
  std::vector<double> best;
  float least = std::numeric_limits<float>::infinity();
  for (int shift = -kMostShift; shift <= kMostShift; shift += kShiftStep) {
    Ring trial = ring;
    std::vector<double> shifts;
    for (Outline& outline : trial) {
      shifts.push_back(shift * Sin(outline.heading * 2));
      outline.heading = outline.heading + Degrees(shifts.back());
    }
    const float residual = FitOutlines({&trial, 1}, hints).residual;
    if (residual >= least) continue;
    least = residual;
    best = std::move(shifts);
  }
  return best;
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

OutlineFit FitHeadings(Ring& ring, const CameraHints& hints) {
  constexpr int kSweepsPerStep = 4;
  const std::span<const Ring> rings(&ring, 1);
  std::vector<double> shifts = DiagonalShifts(ring, hints);
  for (size_t i = 0; i < ring.size(); ++i) {
    ring[i].heading = ring[i].heading + Degrees(shifts[i]);
  }
  OutlineFit best = FitOutlines(rings, hints);
  for (const double step : {8.0, 4.0, 2.0, 1.0, 0.5}) {
    bool moved = true;
    for (int sweep = 0; moved && sweep < kSweepsPerStep; ++sweep) {
      moved = false;
      for (size_t i = 0; i < ring.size(); ++i) {
        for (const double turn : {-step, step}) {
          const Degrees before = ring[i].heading;
          ring[i].heading = before + Degrees(turn);
          const OutlineFit fit = FitAxis(rings, best.tilt, hints);
          if (fit.residual < best.residual) {
            best = fit;
            shifts[i] += turn;
            moved = true;
            break;
          }
          ring[i].heading = before;
        }
      }
      best = RefineTilt(rings, best, step, hints);
    }
  }
  const Degrees common(CommonestShift(shifts));
  for (Outline& outline : ring)
    outline.heading = Wrapped(outline.heading - common);
  best.leeway = Leeway(rings, best, hints);
  return best;
}

}  // namespace eyebake
