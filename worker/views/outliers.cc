#include "worker/views/outliers.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "worker/model/pixels.h"
#include "worker/views/depth_map.h"

namespace eyebake {
namespace {

constexpr glm::ivec2 kAxes[] = {{1, 0}, {0, 1}};
// A slope is measured over so many pixels.
constexpr int kReach = 4;
// A filter that resizes a picture mixes pixels this far apart.
constexpr int kFilterReach = 2;
// In pixels: how far 8-bit levels stray from a surface, and how far the detail
// that a normal map shows, and the depth does not.
constexpr float kLevelNoise = 1.5F;
constexpr float kDetail = 3.5F;

enum class Vote : int8_t { kAgainst = -1, kSilent = 0, kFor = 1 };

// How much farther the surface is after kReach steps. Nothing if it is seen
// nearly edge on.
std::optional<float> RiseByNormals(const Image<Rgba>& normals, glm::ivec2 at,
                                   glm::ivec2 step) {
  constexpr float kLeastFacing = 0.3F;
  float rise = 0;
  for (int i = 0; i <= kReach; ++i) {
    const glm::vec3 normal =
        FrameNormal(normals(at.x + i * step.x, at.y + i * step.y));
    if (-normal.z < kLeastFacing) return std::nullopt;
    const float slope =
        glm::dot(glm::vec2(normal), glm::vec2(step)) / -normal.z;
    rise += i == 0 || i == kReach ? slope / 2 : slope;
  }
  return rise;
}

// Whether the depth goes on from a pixel as one surface would, for a few steps.
Vote FollowSurface(const Image<float>& depth, const Image<Rgba>& normals,
                   glm::ivec2 at, glm::ivec2 step, float noise) {
  // As a share of the rise.
  constexpr float kSlack = 0.4F;
  const float here = depth(at.x, at.y);
  const float half = DepthOrNone(depth, at + step * (kReach / 2)) - here;
  const float whole = DepthOrNone(depth, at + step * kReach) - here;
  if (std::isnan(half + whole)) return Vote::kSilent;
  const std::optional<float> expected =
      normals.empty() ? 2 * half : RiseByNormals(normals, at, step);
  if (!expected) return Vote::kSilent;
  return std::abs(whole - *expected) <= noise + kSlack * std::abs(*expected)
             ? Vote::kFor
             : Vote::kAgainst;
}

// A pixel beside a step goes on to one side only, which is enough.
Vote FollowAxis(const Image<float>& depth, const Image<Rgba>& normals,
                glm::ivec2 at, glm::ivec2 axis, float noise) {
  const Vote ahead = FollowSurface(depth, normals, at, axis, noise);
  const Vote behind = FollowSurface(depth, normals, at, -axis, noise);
  return std::max(ahead, behind) == Vote::kFor ? Vote::kFor
                                               : std::min(ahead, behind);
}

// Far from most of its neighbours.
bool IsStray(const View& view, int x, int y) {
  constexpr int kFewestFellows = 3;
  int fellows = 0;
  int others = 0;
  ForEachAround(view.depth, x, y, 1, [&](int u, int v) {
    if (!IsSolid(view.frame.color(u, v)) || std::isnan(view.depth(u, v)))
      return;
    ++(Joined(view.depth(u, v), view.depth(x, y)) ? fellows : others);
  });
  return fellows < kFewestFellows && others > fellows;
}

// It lies at a step or at the outline, and on neither side's surface. A pole
// does too, but it stands well in front of both.
bool IsBlend(const Image<float>& depth, const Image<Rgba>& normals,
             glm::ivec2 at, glm::ivec2 axis) {
  // Sharp filters overshoot by up to this share of a step.
  constexpr float kRinging = 0.2F;
  const float before = DepthOrNone(depth, at - axis * kFilterReach);
  const float after = DepthOrNone(depth, at + axis * kFilterReach);
  if (Joined(before, after) ||
      std::min(before - depth(at.x, at.y), after - depth(at.x, at.y)) >
          kRinging * std::abs(before - after)) {
    return false;
  }
  return FollowAxis(depth, normals, at, axis, kLevelNoise) == Vote::kAgainst;
}

// A square of one level, where the normals show a slope. They must along both
// its edges, which a bump in a normal map does not.
bool IsFalselyFlat(const Image<float>& depth, const Image<Rgba>& normals,
                   glm::ivec2 at) {
  for (int y = 0; y <= kReach; ++y) {
    for (int x = 0; x <= kReach; ++x) {
      if (DepthOrNone(depth, at + glm::ivec2(x, y)) != depth(at.x, at.y))
        return false;
    }
  }
  return std::ranges::any_of(kAxes, [&](glm::ivec2 axis) {
    const float here = RiseByNormals(normals, at, axis).value_or(0);
    const float across =
        RiseByNormals(normals, at + (1 - axis) * kReach, axis).value_or(0);
    return std::min(here, across) > kLevelNoise ||
           std::max(here, across) < -kLevelNoise;
  });
}

bool IsAtRim(const Image<Rgba>& color, int x, int y) {
  return std::ranges::any_of(kSideSteps, [&](glm::ivec2 step) {
    const glm::ivec2 at = glm::ivec2(x, y) + step * kFilterReach;
    return !color.Contains(at.x, at.y) || !IsSolid(color(at.x, at.y));
  });
}

}  // namespace

bool HasSoundNormals(const Frame& frame) {
  constexpr float kMostLengthError = 0.15F;
  constexpr float kLeastOutward = 0.1F;
  const auto is_solid = [&](glm::ivec2 at) {
    return frame.color.Contains(at.x, at.y) && IsSolid(frame.color(at.x, at.y));
  };
  float pixels = 0;
  float length_error = 0;
  glm::vec2 edges(0);
  glm::vec2 outward(0);
  ForEachPixel(frame.normal, [&](int x, int y) {
    if (!is_solid({x, y})) return;
    const glm::vec3 normal = FrameNormal(frame.normal(x, y));
    ++pixels;
    length_error += std::abs(glm::length(normal) - 1);
    for (const glm::ivec2 step : kSideSteps) {
      if (is_solid(glm::ivec2(x, y) + step)) continue;
      edges += glm::abs(step);
      outward += glm::vec2(normal) * glm::vec2(step);
    }
  });
  if (length_error >= kMostLengthError * pixels) return false;
  outward /= edges;
  return std::min(outward.x, outward.y) > -kLeastOutward &&
         std::max(outward.x, outward.y) > kLeastOutward;
}

Image<float> WithoutFlyingPixels(const View& view, const Image<Rgba>& normals) {
  // A layer that was never resized has up to 0.3, where surfaces curve away.
  constexpr float kMostRimBlends = 0.33F;
  Image<float> inside = view.depth;
  ForEachPixel(inside, [&](int x, int y) {
    if (std::isnan(inside(x, y))) return;
    if (view.frame.color(x, y).a == 0 || IsStray(view, x, y))
      inside(x, y) = kNoDepth;
  });
  Image<float> kept = inside;
  float rim = 0;
  float rim_blends = 0;
  Image<float> core = inside;
  ForEachPixel(inside, [&](int x, int y) {
    if (std::isnan(inside(x, y))) return;
    const auto is_blend = [&](glm::ivec2 axis) {
      return IsBlend(inside, normals, {x, y}, axis);
    };
    const bool blend = std::ranges::any_of(kAxes, is_blend);
    if (blend) kept(x, y) = core(x, y) = kNoDepth;
    if (!IsAtRim(view.frame.color, x, y)) return;
    core(x, y) = kNoDepth;
    ++rim;
    rim_blends += blend ? 1 : 0;
  });
  if (rim_blends <= kMostRimBlends * rim) return inside;
  // The layer was filtered, so all its rim is doubtful. A thin part has no
  // more.
  ForEachPixel(kept, [&](int x, int y) {
    if (!std::isnan(core(x, y))) return;
    ForEachAround(core, x, y, kFilterReach + 1, [&](int u, int v) {
      if (!std::isnan(core(u, v))) kept(x, y) = kNoDepth;
    });
  });
  return kept;
}

// Per axis, by the correlation of the two slopes. Steps are left out.
bool SlopesAsNormals(const Image<float>& depth, const Image<Rgba>& normals) {
  // Sound art gives 0.4 or more, and noise about 0.
  constexpr double kLeastCorrelation = 0.2;
  constexpr float kSteepest = 3 * kReach;
  const auto correlation = [&](glm::ivec2 axis) {
    glm::dvec3 sums(0);
    double count = 0;
    ForEachPixel(depth, [&](int x, int y) {
      const float rise =
          DepthOrNone(depth, glm::ivec2(x, y) + axis * kReach) - depth(x, y);
      if (!(std::abs(rise) < kSteepest)) return;
      const std::optional<float> expected =
          RiseByNormals(normals, {x, y}, axis);
      if (!expected) return;
      ++count;
      sums += glm::dvec3(rise * *expected, rise * rise, *expected * *expected);
    });
    // Where the normals show under a pixel of rise, there is nothing to go by.
    return sums.z <= count ? 1 : sums.x / std::sqrt((sums.y + 1) * sums.z);
  };
  return std::min(correlation(kAxes[0]), correlation(kAxes[1])) >
         kLeastCorrelation;
}

// Fine detail loses some votes too, but not all over a patch.
Image<uint8_t> FindUnevenPatches(const Image<float>& depth,
                                 const Image<Rgba>& normals) {
  constexpr int kPatchRadius = 6;
  Image<int> votes(depth.width(), depth.height());
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    const auto [worse, better] =
        std::minmax({FollowAxis(depth, normals, {x, y}, kAxes[0], kDetail),
                     FollowAxis(depth, normals, {x, y}, kAxes[1], kDetail)});
    votes(x, y) = worse == Vote::kAgainst
                      ? -1
                      : static_cast<int>(worse) + static_cast<int>(better);
  });
  const Image<int> sums = BoxSums(std::move(votes), kPatchRadius);
  Image<uint8_t> uneven(depth.width(), depth.height());
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    if (sums(x, y) < 0) uneven(x, y) = 1;
    if (normals.empty() || !IsFalselyFlat(depth, normals, {x, y})) return;
    ForEachAround(uneven, x + kReach / 2, y + kReach / 2, kReach,
                  [&](int u, int v) { uneven(u, v) = 1; });
  });
  return uneven;
}

}  // namespace eyebake
