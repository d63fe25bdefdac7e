#include "worker/cameras/corrections.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// The turn that brings most headings back to their stated values; of equals,
// the smallest.
Degrees CommonestTurn(std::span<const ViewCorrection> corrections) {
  constexpr double kSame = 3;
  std::pair<int, double> best(0, 0);
  Degrees commonest;
  for (const ViewCorrection& one : corrections) {
    int count = 0;
    double sum = 0;
    for (const ViewCorrection& other : corrections) {
      if (Apart(one.turn, other.turn) >= kSame) continue;
      ++count;
      sum += other.turn.value();
    }
    const std::pair merit(count, -std::abs(sum));
    if (merit <= best) continue;
    best = merit;
    commonest = Degrees(sum / count);
  }
  return commonest;
}

// A direction that was not fitted mirrors one that was.
Degrees TrueHeading(Degrees stated, const Calibration& camera) {
  const bool fitted = std::ranges::count(camera.corrections, stated,
                                         &ViewCorrection::heading) > 0;
  return Wrapped(fitted ? stated + CorrectionOf(stated, camera).turn
                        : stated - CorrectionOf(-stated, camera).turn);
}

}  // namespace

Calibration RoundedCorrections(Calibration camera, double radius) {
  constexpr double kConvergenceStep = 1.0 / 32;
  constexpr double kShiftStep = 0.25;
  constexpr double kTurnStep = 0.5;
  // A turn that moves no part by a pixel is noise.
  const double least_turn = std::max(Atan2(1, radius).value(), 1.0);
  int exponent = 0;
  const double mantissa = std::frexp(camera.convergence, &exponent);
  camera.convergence = static_cast<float>(
      std::ldexp(RoundedTo(mantissa, kConvergenceStep), exponent));
  const Degrees common = CommonestTurn(camera.corrections);
  for (ViewCorrection& correction : camera.corrections) {
    const double turn = (correction.turn - common).value();
    correction.turn =
        Degrees(std::abs(turn) < least_turn ? 0 : RoundedTo(turn, kTurnStep));
    correction.shift = {RoundedTo(correction.shift.x, kShiftStep),
                        RoundedTo(correction.shift.y, kShiftStep)};
  }
  return camera;
}

void ReportCorrections(const Calibration& camera,
                       std::span<const Degrees> stated,
                       CalibrationReport& report) {
  if (camera.convergence != 0) {
    report.notes.push_back(fmt::format(
        "the art is drawn in perspective, from {:.0f} px away, which is undone",
        1 / camera.convergence));
  }
  float most_shift = 0;
  bool uneven = false;
  for (const ViewCorrection& correction : camera.corrections) {
    most_shift = std::max(most_shift, glm::length(correction.shift));
    uneven |= correction.turn != Degrees(0);
  }
  if (most_shift > 0) {
    report.notes.push_back(
        fmt::format("the directions are off their pivots by up to {:.1f} px, "
                    "which is undone",
                    most_shift));
  }
  if (!uneven) return;
  std::vector<double> listed;
  for (const Degrees heading : stated) {
    report.headings.push_back(TrueHeading(heading, camera));
    listed.push_back(report.headings.back().value());
  }
  report.notes.push_back(fmt::format(
      "the directions are unevenly spaced, so `headings = [{:g}]` is used",
      fmt::join(listed, ", ")));
}

}  // namespace eyebake
