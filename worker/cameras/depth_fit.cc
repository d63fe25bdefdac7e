#include "worker/cameras/depth_fit.h"

#include <algorithm>
#include <cmath>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/depth_layer.h"
#include "worker/views/outline.h"

namespace eyebake {
namespace {

// The unknowns, as one vector: w = offset + slope * level.
enum Unknown { kOffset, kSlope, kTilt, kAxis, kUnknowns };
using Guess = glm::dvec4;

// Views this far apart still see the same surface, and pin its depth well.
constexpr double kBestTurn = 35;
constexpr double kWantedSamples = 8000;
// Slopes are measured this many pixels to each side.
constexpr int kSlopeReach = 2;
// Of the lifted pixels, this share must land within a pixel or so.
constexpr double kLeastLanded = 0.35;
// Sound depth misfits less than this, mostly where one view hides it.
constexpr double kSoundMisfit = 0.5;
// Depth that misfits less than this is not bent.
constexpr double kCleanMisfit = 0.25;
// The fit closes in to this many pixels. Until then, one sample in so many will
// do.
constexpr double kLastReach = 1.5;
constexpr size_t kRoughStride = 5;

// NaN at edges, where a level may be filler or a blend.
Image<float> TrustedLevels(const Frame& frame) {
  Image<float> levels(frame.depth.width(), frame.depth.height());
  CombineInto(levels.pixels(), frame.depth.pixels(), frame.color.pixels(),
              [](uint16_t depth, Rgba color) {
                const float level = DepthLevel(depth);
                return IsMeasured(depth) && IsOpaque(color) ? level : kNoDepth;
              });
  return levels;
}

float LevelNear(const Frame& frame, glm::vec2 from_pivot) {
  const glm::ivec2 at = glm::floor(from_pivot + frame.pivot);
  std::vector<float> levels;
  ForEachAround(frame.depth, at.x, at.y, 2, [&](int x, int y) {
    if (IsMeasured(frame.depth(x, y)) && IsSolid(frame.color(x, y))) {
      levels.push_back(DepthLevel(frame.depth(x, y)));
    }
  });
  return levels.empty() ? kNoDepth : Quantile(levels, 0.5);
}

// The points at which two outlines touch the unit, as (level, w).
std::vector<glm::vec2> TriangulateTangencies(std::span<const Frame> frames,
                                             const Calibration& camera) {
  std::vector<Outline> outlines;
  for (const Frame& frame : frames) outlines.push_back(TraceOutline(frame));
  std::vector<glm::vec2> points;
  for (const Tangency& touch : FindTangencies(outlines, camera.tilt)) {
    const std::optional<float> w =
        Triangulate(touch, outlines, camera.tilt, camera.axis_offset);
    if (!w) continue;
    const float level = LevelNear(frames[touch.first], touch.in_first);
    if (!std::isnan(level)) points.emplace_back(level, *w);
  }
  return points;
}

// A line through them by medians (after Theil and Sen), since many are wrong.
std::optional<Guess> FirstGuess(std::span<const Frame> frames,
                                const Calibration& camera) {
  std::vector<glm::vec2> points = TriangulateTangencies(frames, camera);
  std::ranges::stable_sort(points, {}, [](glm::vec2 point) { return point.x; });
  std::vector<float> slopes;
  for (size_t i = 0, j = points.size() / 2; j < points.size(); ++i, ++j) {
    const glm::vec2 step = points[j] - points[i];
    if (step.x > 0) slopes.push_back(step.y / step.x);
  }
  if (slopes.empty()) return std::nullopt;
  const float slope = Quantile(slopes, 0.5);
  std::vector<float> offsets;
  for (const glm::vec2 point : points)
    offsets.push_back(point.y - slope * point.x);
  return Guess(Quantile(offsets, 0.5), slope, camera.tilt.value(),
               camera.axis_offset);
}

// One view's depth.
struct DepthView {
  Degrees heading;
  glm::vec2 pivot;
  Image<float> levels;
  // A few of its pixels, as (x, y, level).
  std::vector<glm::vec3> samples;
};

// The samples lie on a lattice about the pivot, so that an edit moves few.
std::vector<DepthView> SampleViews(std::span<const Frame> frames) {
  double area = 0;
  for (const Frame& frame : frames) {
    area += static_cast<double>(SolidArea(frame.color));
  }
  const int stride = 1 + static_cast<int>(std::sqrt(area / kWantedSamples));
  std::vector<DepthView> views;
  for (const Frame& frame : frames) {
    DepthView view{frame.heading, frame.pivot, TrustedLevels(frame)};
    const glm::ivec2 origin = glm::floor(frame.pivot);
    const glm::ivec2 first = (origin % stride + stride) % stride;
    for (int y = first.y; y < view.levels.height(); y += stride) {
      for (int x = first.x; x < view.levels.width(); x += stride) {
        if (std::isnan(view.levels(x, y))) continue;
        view.samples.emplace_back(FromPivot(x, y, frame.pivot),
                                  view.levels(x, y));
      }
    }
    views.push_back(std::move(view));
  }
  return views;
}

// A view, and the one that its samples are checked against.
struct Transfer {
  const DepthView& source;
  const DepthView& target;
};

std::vector<Transfer> PlanTransfers(std::span<const DepthView> views) {
  std::vector<Transfer> transfers;
  for (const DepthView& view : views) {
    for (const double side : {-kBestTurn, kBestTurn}) {
      const auto miss = [&](const DepthView& other) {
        if (&other == &view) return 360.0;
        return Apart(view.heading + Degrees(side), other.heading);
      };
      transfers.push_back({view, *std::ranges::min_element(views, {}, miss)});
    }
  }
  return transfers;
}

// Takes (x, y, level, 1) of one view to (x, y, w) of a view `turn` further on.
glm::dmat4 TargetFromSource(const Guess& guess, Degrees turn) {
  const Camera source(Degrees(0), Degrees(guess[kTilt]));
  const Camera target(turn, Degrees(guess[kTilt]));
  const auto turned = [&](glm::vec3 axis) {
    return glm::dvec4(target.FrameDirection(source.UnitDirection(axis)), 0);
  };
  const glm::dvec4 right = turned({1, 0, 0});
  const glm::dvec4 down = turned({0, 1, 0});
  const glm::dvec4 ray = turned({0, 0, 1});
  return {
      right, down, ray * guess[kSlope],
      ray * guess[kOffset] + (glm::dvec4(1, 0, 0, 0) - right) * guess[kAxis]};
}

// The level at a point, and its slopes in x and y; NaN near the outline.
glm::dvec3 SurfaceAt(const DepthView& view, glm::dvec2 from_pivot) {
  const glm::vec2 at = glm::clamp(glm::vec2(from_pivot) + view.pivot - 0.5F,
                                  -1.0F, float{kMaxFrameSide});
  const int x = FloorToInt(at.x);
  const int y = FloorToInt(at.y);
  const glm::vec2 part = at - glm::vec2(x, y);
  const auto level = [&](int dx, int dy) {
    return view.levels(x + dx, y + dy);
  };
  constexpr int kBack = 1 - kSlopeReach;
  if (!view.levels.Contains(x + kBack, y + kBack) ||
      !view.levels.Contains(x + kSlopeReach, y + kSlopeReach)) {
    return glm::dvec3(kNoDepth);
  }
  constexpr float kSpan = 2 * (kSlopeReach - kBack);
  return {glm::mix(glm::mix(level(0, 0), level(1, 0), part.x),
                   glm::mix(level(0, 1), level(1, 1), part.x), part.y),
          (level(kSlopeReach, 0) + level(kSlopeReach, 1) - level(kBack, 0) -
           level(kBack, 1)) /
              kSpan,
          (level(0, kSlopeReach) + level(1, kSlopeReach) - level(0, kBack) -
           level(1, kBack)) /
              kSpan};
}

// The normal equations of one Gauss-Newton step.
struct Equations {
  glm::dmat4 stiffness{0};
  glm::dvec4 pull{0};
  double tried = 0;
  double landed = 0;
  double misfit = 0;
};

// Each pixel pulls by its distance from the target's surface, unless that is
// beyond `reach` pixels: then it is hidden there (Tukey's biweight).
void AddTransfer(const Transfer& transfer, const Guess& guess,
                 double convergence, double reach, Equations& equations) {
  constexpr double kNudge = 0.01;
  // Steeper than this, the target sees the surface edge on, or sees a step.
  constexpr double kSteepest = 3;
  const Degrees turn = transfer.target.heading - transfer.source.heading;
  const glm::dmat4 move = TargetFromSource(guess, turn);
  glm::dmat4 rates[kUnknowns];
  for (int i = 0; i < kUnknowns; ++i) {
    Guess nudged = guess;
    nudged[i] += kNudge;
    rates[i] = (TargetFromSource(nudged, turn) - move) / kNudge;
  }
  const auto widen = [&](double factor, glm::dvec4& point) {
    point.x += (point.x - guess[kAxis]) * (factor - 1);
    point.y *= factor;
  };
  const size_t stride = reach > kLastReach ? kRoughStride : 1;
  for (size_t index = 0; index < transfer.source.samples.size();
       index += stride) {
    glm::dvec4 source(transfer.source.samples[index], 1);
    // The rates leave the perspective out, which only slows the descent.
    widen(1 + convergence * (guess[kOffset] + guess[kSlope] * source.z),
          source);
    glm::dvec4 at = move * source;
    widen(1 / std::max(1 + convergence * at.z, 0.1), at);
    const glm::dvec3 surface = SurfaceAt(transfer.target, at);
    const glm::dvec4 normal(-surface.y * guess[kSlope],
                            -surface.z * guess[kSlope], 1, 0);
    const double stretch = glm::length(normal);
    const double miss =
        (at.z - guess[kOffset] - guess[kSlope] * surface.x) / stretch;
    if (std::isnan(miss)) continue;
    ++equations.tried;
    ++equations.misfit;
    if (stretch > kSteepest || std::abs(miss) >= reach) continue;
    ++equations.landed;
    glm::dvec4 rate(-1, -surface.x, 0, 0);
    for (int i = 0; i < kUnknowns; ++i)
      rate[i] += glm::dot(normal, rates[i] * source);
    rate /= stretch;
    // The noise is in the levels. Without this, flattening the depth would seem
    // to lessen it.
    rate[kSlope] -= miss / guess[kSlope];
    const double closeness = 1 - miss * miss / (reach * reach);
    const glm::dvec4 weighted = rate * (closeness * closeness);
    equations.misfit -= closeness * closeness * closeness;
    equations.stiffness += glm::outerProduct(weighted, rate);
    equations.pull -= weighted * miss;
  }
}

Guess Solve(Equations equations, glm::bvec4 held) {
  for (int i = 0; i < kUnknowns; ++i) {
    if (held[i]) {
      for (int j = 0; j < kUnknowns; ++j) {
        equations.stiffness[i][j] = equations.stiffness[j][i] = 0;
      }
      equations.pull[i] = 0;
    }
    // A little damping leaves alone what the art does not decide.
    equations.stiffness[i][i] += 1;
  }
  return glm::inverse(equations.stiffness) * equations.pull;
}

struct DepthFit {
  Calibration camera;
  // Of the lifted pixels.
  double landed = 0;
  // Their mean loss, from 0 to 1.
  double misfit = 1;
};

std::optional<DepthFit> Descend(std::span<const Frame> frames,
                                const Calibration& start, FreeValues free) {
  // The camera is freed only once the depth code is close.
  constexpr double kReaches[] = {16, 12, 8, 6, 4,          3,
                                 2,  2,  2, 2, kLastReach, kLastReach};
  constexpr double kCloseReach = 3;
  std::optional<Guess> guess = FirstGuess(frames, start);
  if (!guess) return std::nullopt;
  const std::vector<DepthView> views = SampleViews(frames);
  const std::vector<Transfer> transfers = PlanTransfers(views);
  Equations equations;
  for (const double reach : kReaches) {
    equations = {};
    for (const Transfer& transfer : transfers) {
      AddTransfer(transfer, *guess, start.convergence, reach, equations);
    }
    const bool far = reach > kCloseReach;
    *guess += Solve(equations, {false, false, far || free.tilt == Degrees(),
                                far || !free.axis});
  }
  const Guess& found = *guess;
  if (equations.tried == 0 ||
      !std::isnormal(static_cast<float>(found[kSlope]))) {
    return std::nullopt;
  }
  DepthFit fit{start, equations.landed / equations.tried};
  fit.camera.tilt = Degrees(found[kTilt]);
  fit.camera.axis_offset = static_cast<float>(found[kAxis]);
  fit.camera.depth_code = {static_cast<float>(-found[kOffset] / found[kSlope]),
                           static_cast<float>(-1 / found[kSlope])};
  fit.misfit = equations.misfit / equations.tried;
  return fit;
}

std::optional<DepthFit> FitAtGamma(std::span<const Frame> frames,
                                   Calibration camera, float gamma) {
  std::vector<Frame> bent;
  for (const Frame& frame : frames) {
    bent.push_back({.heading = frame.heading,
                    .pivot = frame.pivot,
                    .color = frame.color,
                    .depth = frame.depth});
    ApplyGamma(gamma, bent.back().depth);
  }
  camera.depth_gamma = gamma;
  return Descend(bent, camera, {});
}

// Nothing unless a curve fits better than `straight`. After a probe to each
// side, it halves a bracket of exponents down to a few percent.
std::optional<DepthFit> FitGamma(std::span<const Frame> frames,
                                 const Calibration& camera,
                                 const std::optional<DepthFit>& straight) {
  constexpr float kFactors[] = {1.3F, 1.7F, 1.3F, 1.14F, 1.07F, 1.035F};
  std::optional<DepthFit> best;
  const double plain = straight ? straight->misfit : 1;
  for (const float factor : kFactors) {
    const float middle = best ? best->camera.depth_gamma : 1;
    for (const float gamma : {middle * factor, middle / factor}) {
      const std::optional<DepthFit> fit = FitAtGamma(
          frames, camera, std::clamp(gamma, 1 / kMostGamma, kMostGamma));
      if (fit && fit->misfit < (best ? best->misfit : plain)) best = fit;
    }
    if (!best) break;
  }
  return best;
}

}  // namespace

std::optional<Calibration> FitDepth(std::span<const Frame> frames,
                                    const Calibration& start, FreeValues free) {
  // Outlines cannot be damaged as depth can, so it may only refine them.
  constexpr Degrees kSameTilt(0.25);
  constexpr float kMostShift = 0.5F;
  // A curve must take away this share of the misfit.
  constexpr double kLeastGain = 0.15;
  std::optional<DepthFit> fit = Descend(frames, start, free);
  const auto is_within = [&](Degrees leeway) {
    return fit &&
           std::abs((fit->camera.tilt - start.tilt).value()) <=
               leeway.value() &&
           std::abs(fit->camera.axis_offset - start.axis_offset) <= kMostShift;
  };
  if (is_within(kSameTilt) && fit->misfit <= kCleanMisfit) return fit->camera;
  // A camera that is free can hide a curve.
  const std::optional<DepthFit> straight = Descend(frames, start, {});
  const std::optional<DepthFit> curved = FitGamma(frames, start, straight);
  if (curved &&
      (!straight || curved->misfit < (1 - kLeastGain) * straight->misfit)) {
    fit = curved;
  } else if (!is_within(free.tilt) || fit->misfit > kSoundMisfit) {
    fit = straight;
  }
  if (!fit || fit->landed <= kLeastLanded) return std::nullopt;
  return fit->camera;
}

}  // namespace eyebake
