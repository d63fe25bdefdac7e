#include "worker/cameras/one_view.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/depth_layer.h"
#include "worker/views/mend.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

bool HasDepth(const Frame& frame, int x, int y) {
  return frame.depth.Contains(x, y) && IsMeasured(frame.depth(x, y)) &&
         IsSolid(frame.color(x, y));
}

constexpr int kBinsPerDegree = 2;
using TiltVotes = std::array<double, 90 * kBinsPerDegree + 1>;

// About the screen's x axis, a roof's normal lies at the tilt from straight up
// the screen, and any wall's a right angle further.
void Vote(const Frame& frame, int stride, TiltVotes& votes) {
  constexpr float kRoofLean = 0.06F;
  for (int y = 0; y < frame.normal.height(); y += stride) {
    for (int x = 0; x < frame.normal.width(); x += stride) {
      if (frame.color(x, y).a < 255) continue;
      const glm::vec3 normal = FrameNormal(frame.normal(x, y));
      const double angle = Atan2(-normal.z, -normal.y).value();
      const bool roof = angle < 90;
      if (angle < 0 || (roof && std::abs(normal.x) > kRoofLean)) continue;
      votes[std::lround((roof ? angle : angle - 90) * kBinsPerDegree)] +=
          std::max(1 - normal.x * normal.x, 0.0F);
    }
  }
}

// Adds the depth scale that each short stretch of even surface implies. On a
// plane or an arc, the chord is square to the mean of its ends' normals.
void AddScales(const Frame& frame, glm::ivec2 step,
               std::vector<float>& scales) {
  constexpr float kEven = 0.04F;
  constexpr float kMostBend = 0.5F;
  constexpr float kLeastFacing = 0.35F;
  constexpr float kLeastSlope = 0.4F;
  ForEachPixel(frame.normal, [&](int x, int y) {
    const glm::ivec2 end = glm::ivec2(x, y) + step;
    if (!HasDepth(frame, x, y) || !HasDepth(frame, end.x, end.y)) return;
    const glm::vec3 here = FrameNormal(frame.normal(x, y));
    const glm::vec3 there = FrameNormal(frame.normal(end.x, end.y));
    if (glm::distance(here, there) > kMostBend) return;
    const glm::vec3 normal = glm::normalize(here + there);
    const glm::vec3 midway =
        FrameNormal(frame.normal(x + step.x / 2, y + step.y / 2));
    if (!(glm::distance(midway, normal) <= kEven) || -normal.z < kLeastFacing) {
      return;
    }
    const float nearer =
        glm::dot(glm::vec2(normal), glm::vec2(step)) / normal.z;
    if (std::abs(nearer) < kLeastSlope * glm::length(glm::vec2(step))) return;
    // Depth that is flat under sloping normals is a fault, and tells no scale.
    if (frame.depth(end.x, end.y) == frame.depth(x, y)) return;
    scales.push_back((DepthLevel(frame.depth(end.x, end.y)) -
                      DepthLevel(frame.depth(x, y))) /
                     nearer);
  });
}

}  // namespace

std::optional<Degrees> TiltFromNormals(std::span<const Frame> frames) {
  constexpr int kLowest = 15 * kBinsPerDegree;
  constexpr int kHighest = 75 * kBinsPerDegree;
  constexpr int kPeakReach = 1 * kBinsPerDegree;
  constexpr int kFloorReach = 8 * kBinsPerDegree;
  // The peak must be this many times as high as the votes around it, and hold
  // this share of them all.
  constexpr double kProminence = 2;
  constexpr double kLeastShare = 0.12;
  TiltVotes votes{};
  for (const Frame& frame : frames)
    Vote(frame, frames.size() > 4 ? 2 : 1, votes);
  const auto around = [&](int bin, int reach) {
    return std::accumulate(&votes[bin - reach], &votes[bin + reach + 1], 0.0);
  };
  int peak = kLowest;
  for (int bin = kLowest; bin <= kHighest; ++bin) {
    if (around(bin, kPeakReach) > around(peak, kPeakReach)) peak = bin;
  }
  const double mass = around(peak, kPeakReach);
  if (mass <= kLeastShare * std::accumulate(votes.begin(), votes.end(), 0.0) ||
      mass / (2 * kPeakReach + 1) <
          kProminence * around(peak, kFloorReach) / (2 * kFloorReach + 1)) {
    return std::nullopt;
  }
  double moment = 0;
  for (int bin = peak - kPeakReach; bin <= peak + kPeakReach; ++bin) {
    moment += votes[bin] * bin;
  }
  return Degrees(moment / mass / kBinsPerDegree);
}

std::optional<float> DepthScaleFromNormals(std::span<const Frame> frames) {
  constexpr int kStretch = 6;
  constexpr size_t kFewest = 30;
  std::vector<float> scales;
  for (const Frame& frame : frames) {
    AddScales(frame, {kStretch, 0}, scales);
    AddScales(frame, {0, kStretch}, scales);
  }
  if (scales.size() < kFewest) return std::nullopt;
  // Levels are whole numbers, so the middle half's mean beats the median.
  std::ranges::sort(scales);
  const auto middle =
      std::span(scales).subspan(scales.size() / 4, scales.size() / 2);
  if (middle.front() * middle.back() <= 0) return std::nullopt;
  return std::accumulate(middle.begin(), middle.end(), 0.0) /
         static_cast<double>(middle.size());
}

std::optional<float> DepthScaleFromSize(const Frame& frame) {
  std::vector<float> levels;
  ForEachPixel(frame.depth, [&](int x, int y) {
    if (HasDepth(frame, x, y)) levels.push_back(DepthLevel(frame.depth(x, y)));
  });
  if (levels.empty()) return std::nullopt;
  const float spread = Quantile(levels, 0.98) - Quantile(levels, 0.02);
  if (spread == 0) return std::nullopt;
  return spread / std::sqrt(static_cast<float>(levels.size()));
}

std::optional<float> DepthZero(const Frame& frame, const Calibration& camera,
                               UnitKind kind) {
  const DepthCode code = *camera.depth_code;
  View view = PlaceView(frame, camera);
  if (MendDepth(view) > DepthBasis::kMended) return std::nullopt;
  return code.zero + code.per_pixel * StandingShift(view, kind);
}

}  // namespace eyebake
