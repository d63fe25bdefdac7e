#include "worker/cameras/bundle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <optional>
#include <utility>

#include "worker/cameras/least_squares.h"
#include "worker/model/pixels.h"
#include "worker/views/epipolar.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// The unknowns: the unit's, and then each direction's. The perspective is the
// convergence times the unit's radius.
enum UnitValue { kTiltValue, kAxisValue, kPerspectiveValue, kUnitValues };
enum ViewValue { kTurn, kShiftX, kShiftY, kViewValues };
// Those that one pair depends on.
using PairValues = std::array<double, kUnitValues + 2 * kViewValues>;

size_t IndexOf(size_t direction, int value) {
  return kUnitValues + direction * kViewValues + value;
}

// Standard deviations. Those of the priors are wide: they only settle what the
// art leaves open.
constexpr double kTangencyError = 0.35;
constexpr double kShiftPrior = 3;
constexpr double kTurnPrior = 15;
constexpr double kTiltPrior = 25;

// As a multiple of the tolerance.
constexpr double kWildGap = 1.5;

// An outline's few corners serve in all of its pairs, so more pairs than this
// add little.
constexpr double kIndependentPairs = 5;
constexpr size_t kMostPairs = 16;

// Each has the square of `error` near zero. The first grows as the error itself
// (a pseudo-Huber loss), and the second levels off (Geman and McClure's).
// A false match says nothing, and nor does a blade that one view fails to show.
double Softened(double error) {
  return error / std::sqrt(std::sqrt(1 + error * error));
}
double Capped(double error) { return error / std::sqrt(1 + error * error); }

// The two cameras of a pair.
class PairCameras {
 public:
  PairCameras(const PairValues& values, Degrees stated_turn, double radius)
      : lines_(
            stated_turn +
                Degrees(values[IndexOf(1, kTurn)] - values[IndexOf(0, kTurn)]),
            Degrees(values[kTiltValue]), values[kPerspectiveValue] / radius) {
    for (size_t side = 0; side < 2; ++side) {
      pivots_[side] = {values[kAxisValue] + values[IndexOf(side, kShiftX)],
                       values[IndexOf(side, kShiftY)]};
    }
  }

  double Gap(const PatchMatch& match) const {
    return lines_.Gap(glm::dvec2(match.first) - pivots_[0],
                      glm::dvec2(match.second) - pivots_[1]);
  }

  // Its precision is 1, or 0 if a frame's edge hides where the unit ends.
  PatchMatch Touch(const Outline& first, const Outline& second,
                   double end) const {
    const auto& here = lines_.Extreme(first, pivots_[0], end);
    const auto& there = lines_.Opposite().Extreme(second, pivots_[1], end);
    return {here.at, there.at, here.cut || there.cut ? 0.0F : 1.0F};
  }

 private:
  EpipolarLines lines_;
  glm::dvec2 pivots_[2];
};

// The view whose heading is nearest an eighth of a turn after `view`'s: nearer
// ones tell little of the tilt, and farther ones look too different.
std::optional<size_t> PartnerOf(const Ring& ring, size_t view) {
  constexpr Degrees kBestTurn{45};
  std::optional<size_t> best;
  double least = 30;
  for (size_t other = 0; other < ring.size(); ++other) {
    const double miss =
        Apart(ring[view].heading + kBestTurn, ring[other].heading);
    if (miss >= least) continue;
    least = miss;
    best = other;
  }
  return best;
}

}  // namespace

// The residuals as a function of the free values.
class Bundle::Problem {
 public:
  Problem(const Bundle& bundle, const Calibration& start, const Freedoms& free)
      : bundle_(bundle), free_(free) {
    Add(start.tilt.value(), free.tilt);
    Add(start.axis_offset, free.axis);
    Add(start.convergence * bundle.radius_, free.perspective);
    for (const Degrees heading : bundle.headings_) {
      const ViewCorrection correction = CorrectionOf(heading, start);
      Add(correction.turn.value(), free.headings);
      Add(correction.shift.x, free.shifts);
      Add(correction.shift.y, free.shifts);
    }
    rows_ = values_.size();
    for (const Pair& pair : bundle.pairs_) rows_ += 2 + pair.matches.size();
  }

  // Returns the cost.
  double Solve() {
    std::vector<double> unknowns;
    for (const size_t index : unknowns_) unknowns.push_back(values_[index]);
    const ResidualFunction function = std::bind_front(&Problem::Evaluate, this);
    // A loss that levels off has false minima, so it only finishes the descent.
    for (const bool capped : {false, true}) {
      capped_ = capped;
      MinimizeSquares(function, rows_, unknowns);
    }
    std::vector<double> residuals(rows_);
    function(unknowns, residuals, {});
    return std::inner_product(residuals.begin(), residuals.end(),
                              residuals.begin(), 0.0);
  }

  Calibration Camera() const {
    Calibration camera{.tilt = Degrees(values_[kTiltValue]),
                       .axis_offset = static_cast<float>(values_[kAxisValue]),
                       .convergence = static_cast<float>(
                           values_[kPerspectiveValue] / bundle_.radius_)};
    if (!free_.shifts && !free_.headings) return camera;
    for (size_t i = 0; i < bundle_.directions(); ++i) {
      camera.corrections.push_back(
          {bundle_.headings_[i],
           Degrees(values_[IndexOf(i, kTurn)]),
           {values_[IndexOf(i, kShiftX)], values_[IndexOf(i, kShiftY)]}});
    }
    return camera;
  }

  // The one gap that has the tangencies' mean loss, with `rank` fewer of them.
  float Residual(size_t rank) const {
    constexpr double kMostLoss = 0.95;
    double loss = 0;
    double count = 0;
    for (const Pair& pair : bundle_.pairs_) {
      if (pair.precision == 0) continue;
      const PairCameras cameras = CamerasOf(pair, ValuesOf(pair));
      for (const PatchMatch& touch : Touches(pair, cameras)) {
        const double error = Capped(cameras.Gap(touch) / bundle_.wild_gap_);
        loss += touch.precision * error * error;
        count += touch.precision;
      }
    }
    loss = std::min(loss / std::max(count - static_cast<double>(rank), 0.5),
                    kMostLoss);
    return static_cast<float>(bundle_.wild_gap_ * std::sqrt(loss / (1 - loss)));
  }

  // The free values that the fit depends on.
  size_t Rank() const {
    // Moving the unit, or the axis, undoes four shifts.
    constexpr size_t kShiftGauge = 4;
    return unknowns_.size() - (free_.shifts ? kShiftGauge : 0) - free_.headings;
  }

 private:
  void Add(double value, bool is_free) {
    columns_.push_back(is_free ? static_cast<int>(unknowns_.size()) : -1);
    if (is_free) unknowns_.push_back(values_.size());
    values_.push_back(value);
  }

  double Robust(double gap) const {
    return capped_ ? Capped(gap / bundle_.wild_gap_) * bundle_.wild_gap_
                   : Softened(gap / kTangencyError) * kTangencyError;
  }

  // Where one of a pair's values is among them all.
  static size_t Place(const Pair& pair, size_t own) {
    if (own < kUnitValues) return own;
    return IndexOf(pair.directions[(own - kUnitValues) / kViewValues],
                   static_cast<int>((own - kUnitValues) % kViewValues));
  }

  PairValues ValuesOf(const Pair& pair) const {
    PairValues own;
    for (size_t i = 0; i < own.size(); ++i) own[i] = values_[Place(pair, i)];
    return own;
  }

  PairCameras CamerasOf(const Pair& pair, const PairValues& values) const {
    return {values,
            bundle_.headings_[pair.directions[1]] -
                bundle_.headings_[pair.directions[0]],
            bundle_.radius_};
  }

  std::array<PatchMatch, 2> Touches(const Pair& pair,
                                    const PairCameras& cameras) const {
    const Ring& ring = bundle_.rings_[pair.pose];
    return {cameras.Touch(ring[pair.views[0]], ring[pair.views[1]], 1),
            cameras.Touch(ring[pair.views[0]], ring[pair.views[1]], -1)};
  }

  static double Prior(size_t index, double value) {
    if (index == kTiltValue)
      return (std::abs(value) - kUsualTilt.value()) / kTiltPrior;
    if (index < kUnitValues) return 0;
    const bool is_turn = (index - kUnitValues) % kViewValues == kTurn;
    return value / (is_turn ? kTurnPrior : kShiftPrior);
  }

  void Evaluate(std::span<const double> unknowns, std::span<double> residuals,
                std::span<double> jacobian) {
    for (size_t i = 0; i < unknowns.size(); ++i) {
      values_[unknowns_[i]] = unknowns[i];
    }
    size_t row = 0;
    for (; row < values_.size(); ++row) {
      residuals[row] = Prior(row, values_[row]);
      if (jacobian.empty() || columns_[row] < 0) continue;
      jacobian[columns_[row] * rows_ + row] =
          (Prior(row, values_[row] + kNudge) - residuals[row]) / kNudge;
    }
    for (const Pair& pair : bundle_.pairs_) {
      EvaluatePair(pair, row, residuals, jacobian);
      row += 2 + pair.matches.size();
    }
  }

  // A small change leaves the outlines' extremes at the same corners.
  void EvaluatePair(const Pair& pair, size_t first_row,
                    std::span<double> residuals,
                    std::span<double> jacobian) const {
    const PairValues values = ValuesOf(pair);
    const PairCameras cameras = CamerasOf(pair, values);
    const std::array<PatchMatch, 2> touches = Touches(pair, cameras);
    const auto for_each_residual = [&](const PairCameras& at, auto visit) {
      size_t row = first_row;
      for (const PatchMatch& touch : touches) {
        visit(row++, Robust(at.Gap(touch)) * touch.precision * pair.precision *
                         bundle_.outline_weight_);
      }
      for (const PatchMatch& match : pair.matches) {
        visit(row++, Capped(at.Gap(match) * match.precision));
      }
    };
    for_each_residual(cameras,
                      [&](size_t row, double now) { residuals[row] = now; });
    for (size_t own = 0; !jacobian.empty() && own < values.size(); ++own) {
      const int column = columns_[Place(pair, own)];
      if (column < 0) continue;
      PairValues nudged = values;
      nudged[own] += kNudge;
      for_each_residual(CamerasOf(pair, nudged), [&](size_t row, double then) {
        jacobian[column * rows_ + row] += (then - residuals[row]) / kNudge;
      });
    }
  }

  static constexpr double kNudge = 1e-5;

  const Bundle& bundle_;
  Freedoms free_;
  std::vector<double> values_;
  // Each value's column of the Jacobian, or -1; and the reverse.
  std::vector<int> columns_;
  std::vector<size_t> unknowns_;
  size_t rows_ = 0;
  bool capped_ = true;
};

Bundle::Bundle(std::vector<Ring> rings)
    : rings_(std::move(rings)), wild_gap_(kWildGap * Tolerance(rings_[0])) {
  for (size_t pose = 0; pose < rings_.size(); ++pose) {
    for (const Outline& outline : rings_[pose]) {
      if (std::ranges::count(headings_, outline.heading) == 0) {
        headings_.push_back(outline.heading);
      }
      for (const Outline::Corner& corner : outline.corners) {
        radius_ = std::max<double>(radius_, glm::length(corner.at));
      }
    }
    AddPairs(pose);
  }
}

void Bundle::AddPairs(size_t pose) {
  const Ring& ring = rings_[pose];
  const auto direction = [&](size_t view) -> size_t {
    return std::ranges::find(headings_, ring[view].heading) - headings_.begin();
  };
  // An odd stride links every view to every other, through others.
  const size_t stride = StrideFor(ring.size() - 1, kMostPairs) | 1;
  const double pairs = static_cast<double>(StrideFor(ring.size() - 1, stride));
  const double precision =
      std::sqrt(std::min(kIndependentPairs / pairs, 1.0)) / kTangencyError;
  for (size_t i = 0; i < ring.size(); ++i) {
    for (size_t j = i + 1; j < ring.size(); ++j) {
      const bool touches = (j - i - 1) % stride == 0;
      if (!touches && PartnerOf(ring, i) != j && PartnerOf(ring, j) != i) {
        continue;
      }
      pairs_.push_back({.pose = pose,
                        .views = {i, j},
                        .directions = {direction(i), direction(j)},
                        .precision = touches ? precision : 0});
    }
  }
}

size_t Bundle::MatchColors(size_t pose, std::span<const Frame> frames,
                           const Calibration& camera) {
  const Ring& ring = rings_[pose];
  const size_t stride = StrideFor(ring.size(), kMostPairs);
  size_t count = 0;
  for (Pair& pair : pairs_) {
    const auto [i, j] = pair.views;
    if (pair.pose != pose || i % stride != 0 ||
        (PartnerOf(ring, i) != j && PartnerOf(ring, j) != i)) {
      continue;
    }
    const auto a = std::ranges::find(frames, ring[i].heading, &Frame::heading);
    const auto b = std::ranges::find(frames, ring[j].heading, &Frame::heading);
    if (a == frames.end() || b == frames.end()) continue;
    const View first = PlaceOutline(*a, camera);
    const View second = PlaceOutline(*b, camera);
    pair.matches = MatchPatches(first, second);
    for (PatchMatch& match : pair.matches) {
      match.first += first.frame.pivot - a->pivot;
      match.second += second.frame.pivot - b->pivot;
    }
    count += pair.matches.size();
  }
  return count;
}

void Bundle::WeighOutlines(float residual) {
  outline_weight_ = kTangencyError / std::max<double>(residual, kTangencyError);
}

BundleFit Bundle::Adjust(const Calibration& start, const Freedoms& free) const {
  Problem problem(*this, start, free);
  const double cost = problem.Solve();
  return {problem.Camera(), cost, problem.Residual(problem.Rank())};
}

float Bundle::OutlineResidual(const Calibration& camera) const {
  return Problem(*this, camera, {}).Residual(0);
}

}  // namespace eyebake
