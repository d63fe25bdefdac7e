#include "worker/cameras/patch_match.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>

#include "worker/model/pixels.h"
#include "worker/views/epipolar.h"

namespace eyebake {
namespace {

// Larger sprites are matched at about this many pixels across.
constexpr float kWorkingSize = 56;

// In samples, of which there are two to a working pixel.
constexpr int kTapStep = 2;
constexpr int kPatchReach = 2 * kTapStep;
constexpr int kPatchStride = 6;
constexpr int kLevelReach = 5;
constexpr int kMargin = kPatchReach + kLevelReach;

constexpr int kSide = 2 * kPatchReach / kTapStep + 1;
constexpr int kTaps = kSide * kSide;
constexpr int kChannels = 4;
constexpr float kAlphaWeight = 0.3F;
// The light stays put as the unit turns, so this share of a change in a whole
// patch's colour is forgiven.
constexpr float kForgiven = 0.8F;
// The cost that a palette's rounding leaves in a true match.
constexpr float kNoise = 3e-4F;

// The least cost of a match on each line, from -kLevelReach.
using Profile = std::array<float, 2 * kLevelReach + 1>;

// Colour as its difference from the frame's mean, which fades out with alpha.
// The last channel is alpha. Each is the mean of `cell` x `cell` pixels.
Image<glm::vec4> Features(const Image<Rgba>& color, int cell) {
  glm::vec4 sum(0);
  for (const Rgba pixel : color.pixels()) {
    if (IsSolid(pixel)) sum += glm::vec4(glm::vec3(Channels(pixel)), 1);
  }
  const glm::vec3 mean = glm::vec3(sum) / std::max(sum.a, 1.0F);
  const float share = 1 / (255.0F * static_cast<float>(cell * cell));
  Image<glm::vec4> features(color.width() / cell + 1, color.height() / cell + 1,
                            glm::vec4(0));
  ForEachPixel(color, [&](int x, int y) {
    const glm::vec4 pixel = Channels(color(x, y));
    features(x / cell, y / cell) +=
        glm::vec4((glm::vec3(pixel) - mean) / 255.0F, kAlphaWeight) *
        (pixel.a * share);
  });
  return features;
}

glm::vec4 Interpolate(const Image<glm::vec4>& image, glm::vec2 at) {
  at = glm::clamp(at, -1.0F, kMaxFrameSide + 2.0F);
  const glm::ivec2 low(FloorToInt(at.x - 0.5F), FloorToInt(at.y - 0.5F));
  const glm::vec2 part = at - 0.5F - glm::vec2(low);
  const auto pixel = [&](int dx, int dy) {
    return image.Contains(low.x + dx, low.y + dy)
               ? image(low.x + dx, low.y + dy)
               : glm::vec4(0);
  };
  return glm::mix(glm::mix(pixel(0, 0), pixel(1, 0), part.x),
                  glm::mix(pixel(0, 1), pixel(1, 1), part.x), part.y);
}

// The cost of a match is the mean square of the patches' difference, less what
// is forgiven. That is the sum of their energies, less a correlation.
struct Patch {
  std::array<glm::vec4, kTaps> weights;
  float energy = 0;
};

struct RowMatch {
  float cost = std::numeric_limits<float>::infinity();
  int column = 0;
};

// A view resampled so that its epipolar lines are rows.
class Rectified {
 public:
  // `pixel` is a working pixel's size. The samples reach `radius` from
  // `middle`, which is on the axis.
  Rectified(const View& view, const EpipolarLines& lines, float pixel,
            float middle, float radius)
      : lines_(lines),
        step_(pixel / kTapStep),
        half_(static_cast<int>(radius / step_) + kMargin),
        level_(lines.Level({0, middle})),
        energies_(size(), size(), RowMatch().cost) {
    const float cell = std::floor(std::min<float>(pixel, kMaxFrameSide));
    const Image<glm::vec4> features =
        Features(view.frame.color, static_cast<int>(cell));
    planes_.fill({size(), size()});
    ForEachPixel(energies_, [&](int x, int y) {
      const glm::vec4 sample =
          Interpolate(features, (Point(x, y) + view.frame.pivot) / cell);
      for (int c = 0; c < kChannels; ++c) planes_[c](x, y) = sample[c];
    });
    for (int y = kPatchReach; y < size() - kPatchReach; ++y) {
      for (int x = kPatchReach; x < size() - kPatchReach; ++x) {
        if (Covers(x, y)) energies_(x, y) = PatchAt(x, y).energy;
      }
    }
  }

  int size() const { return 2 * half_ + 1; }
  bool Covers(int x, int y) const {
    return planes_.back()(x, y) >= kAlphaWeight / 2;
  }
  glm::vec2 Point(double x, double y) const {
    return lines_.Point((x - half_) * step_, level_ + (y - half_) * step_);
  }

  Patch PatchAt(int x, int y) const {
    Patch patch;
    glm::vec4 mean(0);
    for (int tap = 0; tap < kTaps; ++tap) {
      for (int c = 0; c < kChannels; ++c) {
        patch.weights[tap][c] = *Tap(c, x, y, tap);
      }
      mean += patch.weights[tap] * (1.0F / kTaps);
    }
    for (glm::vec4& weight : patch.weights) {
      const glm::vec4 kept = (weight - mean * kForgiven) * (1.0F / kTaps);
      patch.energy += glm::dot(kept, weight);
      weight = kept * -2.0F;
    }
    return patch;
  }

  // Among the covered samples of row `y` within `reach` columns of `x`.
  RowMatch BestInRow(const Patch& patch, int x, int y, int reach) const {
    int first = std::max(x - reach, kPatchReach);
    int end = std::min(x + reach + 1, size() - kPatchReach);
    while (first < end && !Covers(first, y)) ++first;
    while (first < end && !Covers(end - 1, y)) --end;
    if (first >= end) return {};
    std::vector<float> costs(&energies_(first, y), &energies_(end, y));
    for (int tap = 0; tap < kTaps; ++tap) {
      const glm::vec4 weight = patch.weights[tap];
      const float* red = Tap(0, first, y, tap);
      const float* green = Tap(1, first, y, tap);
      const float* blue = Tap(2, first, y, tap);
      const float* alpha = Tap(3, first, y, tap);
      for (size_t i = 0; i < costs.size(); ++i) {
        costs[i] += weight.r * red[i] + weight.g * green[i] +
                    weight.b * blue[i] + weight.a * alpha[i];
      }
    }
    const auto best = std::ranges::min_element(costs);
    return {*best + patch.energy,
            first + static_cast<int>(best - costs.begin())};
  }

 private:
  const float* Tap(int channel, int x, int y, int tap) const {
    return &planes_[channel](x - kPatchReach + tap % kSide * kTapStep,
                             y - kPatchReach + tap / kSide * kTapStep);
  }

  EpipolarLines lines_;
  double step_;
  int half_;
  double level_;
  // Of the patch about each sample; infinite where it is not covered.
  Image<float> energies_;
  std::array<Image<float>, kChannels> planes_;
};

struct Peak {
  int index = 0;
  // From there to the true minimum.
  float fraction = 0;
  // From 0 to 1: by how much it beats the lines over a pixel away.
  float distinctness = 0;
};

std::optional<Peak> FindPeak(const Profile& costs) {
  constexpr float kLeastDistinctness = 0.2F;
  const int best = std::ranges::min_element(costs) - costs.begin();
  if (best == 0 || best + 1 == std::ssize(costs)) return std::nullopt;
  float rival = std::numeric_limits<float>::max();
  for (int i = 0; i < std::ssize(costs); ++i) {
    if (std::abs(i - best) > kTapStep) rival = std::min(rival, costs[i]);
  }
  const float distinctness = (rival - costs[best]) / (rival + kNoise);
  if (distinctness < kLeastDistinctness) return std::nullopt;
  const float before = costs[best - 1] - costs[best];
  const float after = costs[best + 1] - costs[best];
  return Peak{best, (before - after) / (2 * (before + after) + 1e-9F),
              distinctness};
}

struct Search {
  const Rectified& from;
  const Rectified& to;
  // The view of `to`, sampled where `from` is.
  const Rectified& in_place;
  // How many columns a patch may move.
  int reach;
};

// Of the patch at (x, y) of `from`.
std::optional<PatchMatch> MatchOne(const Search& search, int x, int y) {
  constexpr float kClearlyMoved = 2;
  const auto& [from, to, in_place, reach] = search;
  const Patch patch = from.PatchAt(x, y);
  Profile costs;
  std::array<int, std::tuple_size_v<Profile>> columns;
  for (int i = 0; i < std::ssize(costs); ++i) {
    const RowMatch best = to.BestInRow(patch, x, y + i - kLevelReach, reach);
    // At the unit's top and bottom, the outlines have their own say.
    if (std::isinf(best.cost)) return std::nullopt;
    costs[i] = best.cost;
    columns[i] = best.column;
  }
  const std::optional<Peak> peak = FindPeak(costs);
  if (!peak) return std::nullopt;
  // What stays put as the unit turns is the light on a round body, not paint.
  if (in_place.BestInRow(patch, x, y, 1).cost <
      kClearlyMoved * costs[peak->index] + kNoise) {
    return std::nullopt;
  }
  return PatchMatch{from.Point(x, y),
                    to.Point(columns[peak->index],
                             y + peak->index - kLevelReach + peak->fraction),
                    peak->distinctness};
}

std::vector<PatchMatch> MatchAll(const Search& search) {
  const Rectified& from = search.from;
  std::vector<PatchMatch> matches;
  for (int y = kMargin; y < from.size() - kMargin; y += kPatchStride) {
    for (int x = kMargin; x < from.size() - kMargin; x += kPatchStride) {
      if (!from.Covers(x, y)) continue;
      if (const auto match = MatchOne(search, x, y)) {
        matches.push_back(*match);
      }
    }
  }
  return matches;
}

}  // namespace

std::vector<PatchMatch> MatchPatches(const View& first, const View& second) {
  // The precision of a wholly distinct match, in a working pixel.
  constexpr float kPrecision = 2;
  const Frame& frame = first.frame;
  const float middle = frame.color.height() / 2.0F - frame.pivot.y;
  const float across = std::max(Across(frame), Across(second.frame));
  const float pixel = std::max(across / kWorkingSize, 1.0F);
  const Camera& camera = first.camera;
  const Degrees turn = second.camera.heading - camera.heading;
  const EpipolarLines lines(turn, camera.tilt, camera.convergence);
  const float radius = 0.6F * across;
  const auto rectify = [&](const View& view, const EpipolarLines& along) {
    return Rectified(view, along, pixel, middle, radius);
  };
  const Rectified one = rectify(first, lines);
  const Rectified other = rectify(second, lines.Opposite());
  // The disparity of a point as far from the axis as the frame's edge.
  const double disparity =
      std::abs(Sin(turn * 0.5)) * (across + 2 * std::abs(middle));
  const int reach = static_cast<int>(
      std::min<double>(disparity * kTapStep / pixel, one.size()));

  std::vector<PatchMatch> matches =
      MatchAll({one, other, rectify(second, lines), reach});
  const Rectified in_place = rectify(first, lines.Opposite());
  for (const PatchMatch& back : MatchAll({other, one, in_place, reach})) {
    matches.push_back({back.second, back.first, back.precision});
  }
  for (PatchMatch& match : matches) match.precision *= kPrecision / pixel;
  return matches;
}

}  // namespace eyebake
