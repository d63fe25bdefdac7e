#include "worker/views/depth_layer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

constexpr int kOneLevel = 257;
// So many pixels tell a layer's distribution.
constexpr size_t kSamples = 6000;
// This share of them at each end may be strays.
constexpr double kStrays = 0.005;

// Rising, from the opaque pixels that have depth.
std::vector<int> SampleLevels(std::span<const Frame> frames) {
  size_t pixels = 0;
  for (const Frame& frame : frames) pixels += frame.depth.pixels().size();
  // Frames are about a third full. An odd stride is less apt to follow columns.
  const size_t stride = pixels / (3 * kSamples) | 1;
  std::vector<int> levels;
  for (const Frame& frame : frames) {
    const std::span<const uint16_t> depth = frame.depth.pixels();
    for (size_t i = 0; i < depth.size(); i += stride) {
      if (depth[i] != 0 && IsOpaque(frame.color.pixels()[i])) {
        levels.push_back(depth[i]);
      }
    }
  }
  std::ranges::sort(levels);
  return levels;
}

int LevelAt(std::span<const int> sorted, double share) {
  return sorted[std::lround(share * static_cast<double>(sorted.size() - 1))];
}

int Spread(std::span<const int> sorted) {
  return LevelAt(sorted, 1 - kStrays) - LevelAt(sorted, kStrays);
}

// The level above which `sorted` is a pile. A true surface thins out toward its
// nearest and farthest points; a clipped one is densest there.
std::optional<int> FindPile(std::span<const int> sorted) {
  constexpr double kLeastShare = 0.02;
  constexpr double kLeastDensity = 3;
  constexpr size_t kFewest = 20;
  // The pile is compared with so many bands of its width, further in.
  constexpr int kBands = 3;
  // As shares of the spread. Block compression smears a pile over the wider.
  constexpr double kWidths[] = {0.06, 0.002};
  const auto count_above = [&](int level) {
    return static_cast<size_t>(sorted.end() -
                               std::ranges::upper_bound(sorted, level));
  };
  const int end = LevelAt(sorted, 1 - kStrays);
  const auto below_end = std::ranges::lower_bound(sorted, end);
  if (below_end == sorted.begin()) return std::nullopt;
  // Levels may come in steps, and no band is narrower than one.
  const int step = end - below_end[-1];
  for (const double share : kWidths) {
    const int width = std::max(static_cast<int>(share * Spread(sorted)), step);
    const size_t pile = count_above(end - width);
    const size_t inward = count_above(end - (1 + kBands) * width) - pile;
    if (pile >= kFewest && pile >= kLeastShare * sorted.size() &&
        pile * kBands >= kLeastDensity * inward && inward > 0) {
      return end - width;
    }
  }
  return std::nullopt;
}

// A flat face that looks straight at the camera is a pile too, and a true one.
template <typename Predicate>
bool FacesCamera(std::span<const Frame> frames, Predicate in_pile) {
  constexpr float kFacing = 0.98F;
  int balance = 0;
  for (const Frame& frame : frames) {
    if (frame.depth.empty()) continue;
    ForEachPixel(frame.normal, [&](int x, int y) {
      if (!in_pile(frame.depth(x, y))) return;
      balance += -FrameNormal(frame.normal(x, y)).z > kFacing ? 1 : -1;
    });
  }
  return balance > 0;
}

// std::pow differs between C libraries, and square roots do not.
double Power(double base, double exponent) {
  constexpr int kBits = 12;
  double power = 1;
  for (; exponent >= 1; --exponent) power *= base;
  for (int bit = 0; bit < kBits; ++bit) {
    base = std::sqrt(base);
    exponent *= 2;
    if (exponent < 1) continue;
    power *= base;
    --exponent;
  }
  return power;
}

}  // namespace

bool MarkClippedDepth(std::span<Frame> frames) {
  std::vector<int> levels = SampleLevels(frames);
  if (levels.empty()) return false;
  bool found = false;
  for (const int sign : {1, -1}) {
    const std::optional<int> edge = FindPile(levels);
    const auto in_pile = [&](int level) {
      return level != 0 && sign * level > *edge;
    };
    if (edge && !FacesCamera(frames, in_pile)) {
      found = true;
      for (Frame& frame : frames) {
        std::ranges::replace_if(frame.depth.pixels(), in_pile,
                                sign > 0 ? kClippedHigh : kClippedLow);
      }
    }
    std::ranges::reverse(levels);
    for (int& level : levels) level = -level;
  }
  return found;
}

void DropBlendedDepth(std::span<Frame> frames) {
  // Blended, if this share of them is off by that share of the spread.
  constexpr double kLeastOff = 0.25;
  constexpr double kOff = 0.06;
  const std::vector<int> levels = SampleLevels(frames);
  if (levels.empty()) return;
  const int tolerance = std::max<int>(kOff * Spread(levels), 2 * kOneLevel);
  int soft = 0;
  int off = 0;
  for (size_t i = 0; i < frames.size(); i += StrideFor(frames.size(), 4)) {
    const Frame& frame = frames[i];
    ForEachPixel(frame.depth, [&](int x, int y) {
      if (frame.depth(x, y) == 0 || IsOpaque(frame.color(x, y))) return;
      std::optional<int> least;
      ForEachAround(frame.depth, x, y, 1, [&](int u, int v) {
        if (frame.depth(u, v) == 0 || !IsOpaque(frame.color(u, v))) return;
        const int gap = std::abs(frame.depth(u, v) - frame.depth(x, y));
        least = std::min(gap, least.value_or(gap));
      });
      soft += least.has_value();
      off += least > tolerance;
    });
  }
  if (off <= kLeastOff * soft) return;
  for (Frame& frame : frames) {
    ForEachPixel(frame.depth, [&](int x, int y) {
      if (!IsOpaque(frame.color(x, y))) frame.depth(x, y) = 0;
    });
  }
}

void ApplyGamma(float gamma, Image<uint16_t>& depth) {
  if (gamma == 1) return;
  std::array<float, 257> curve;
  for (size_t i = 0; i < curve.size(); ++i) {
    curve[i] = static_cast<float>(UINT16_MAX *
                                  Power(static_cast<double>(i) / 255, gamma));
  }
  for (uint16_t& level : depth.pixels()) {
    if (!IsMeasured(level)) continue;
    const float bent =
        glm::mix(curve[level / kOneLevel], curve[level / kOneLevel + 1],
                 static_cast<float>(level % kOneLevel) / kOneLevel);
    level = static_cast<uint16_t>(
        glm::clamp(bent + 0.5F, kClippedLow + 1.0F, kClippedHigh - 1.0F));
  }
}

}  // namespace eyebake
