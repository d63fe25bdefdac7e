#include "worker/bake/relief/outliers.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "worker/bake/relief/depth_map.h"
#include "worker/bake/views/pixels.h"
#include "/tmp/w/dbg.h"

namespace eyebake {
namespace {

constexpr glm::ivec2 kAxes[] = {{1, 0}, {0, 1}};

enum class Vote : int8_t { kAgainst = -1, kSilent = 0, kFor = 1 };

// Whether the depth goes on from a pixel as one surface would, for a few steps.
Vote FollowSurface(const Image<float>& depth, const Image<Rgba>& normals,
                   glm::ivec2 at, glm::ivec2 step, int reach) {
  // In pixels, and as a share of the rise.
  const float kNoise = P("NOISE", 1.5);
  const float kSlack = P("SLACK", 0.3);
  constexpr float kLeastFacing = 0.3F;
  const float here = depth(at.x, at.y);
  const float half = DepthOrNone(depth, at + step * (reach / 2)) - here;
  const float whole = DepthOrNone(depth, at + step * reach) - here;
  if (std::isnan(half + whole)) return Vote::kSilent;
  float expected = 2 * half;
  if (!normals.empty()) {
    expected = 0;
    for (int i = 0; i <= reach; ++i) {
      const glm::vec3 normal = FrameNormal(normals(at.x + i * step.x, at.y + i * step.y));
      if (-normal.z < kLeastFacing) return Vote::kSilent;
      const float slope = glm::dot(glm::vec2(normal), glm::vec2(step)) / -normal.z;
      expected += i == 0 || i == reach ? slope / 2 : slope;
    }
  }
  return std::abs(whole - expected) <= kNoise + kSlack * std::abs(expected) ? Vote::kFor : Vote::kAgainst;
}

// A pixel beside a step goes on to one side only, which is enough.
Vote FollowAxis(const Image<float>& depth, const Image<Rgba>& normals,
                glm::ivec2 at, glm::ivec2 axis) {
  const int kReach = P("REACH", 4);
  const Vote ahead = FollowSurface(depth, normals, at, axis, kReach);
  const Vote behind = FollowSurface(depth, normals, at, -axis, kReach);
  return std::max(ahead, behind) == Vote::kFor ? Vote::kFor : std::min(ahead, behind);
}

// Far from most of its neighbours.
bool IsStray(const View& view, int x, int y) {
  constexpr int kFewestFellows = 3;
  int fellows = 0;
  int others = 0;
  ForEachAround(view.depth, x, y, 1, [&](int u, int v) {
    if (!IsSolid(view.frame.color(u, v)) || std::isnan(view.depth(u, v))) return;
    ++(Joined(view.depth(u, v), view.depth(x, y)) ? fellows : others);
  });
  return fellows < kFewestFellows && others > fellows;
}

// It lies at a step or at the outline, and on neither side's surface. A pole
// does too, but it stands well in front of both.
bool IsBlend(const Image<float>& depth, const Image<Rgba>& normals,
             glm::ivec2 at, glm::ivec2 axis) {
  const int kFilterReach = P("FR", 2);
  // Sharp filters overshoot by up to this share of a step.
  constexpr float kRinging = 0.2F;
  const float before = DepthOrNone(depth, at - axis * kFilterReach);
  const float after = DepthOrNone(depth, at + axis * kFilterReach);
  if (Joined(before, after) ||
      std::min(before - depth(at.x, at.y), after - depth(at.x, at.y)) > kRinging * std::abs(before - after)) {
    return false;
  }
  return FollowAxis(depth, normals, at, axis) == Vote::kAgainst;
}

// Each pixel's sum over the square about it.
Image<int> BoxSums(Image<int> values, int radius) {
  for (const glm::ivec2 axis : kAxes) {
    Image<int> sums(values.width(), values.height());
    ForEachPixel(sums, [&](int x, int y) {
      for (int i = -radius; i <= radius; ++i) {
        const glm::ivec2 at = glm::ivec2(x, y) + axis * i;
        if (values.Contains(at.x, at.y)) sums(x, y) += values(at.x, at.y);
      }
    });
    values = std::move(sums);
  }
  return values;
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
  Image<float> inside = view.depth;
  ForEachPixel(inside, [&](int x, int y) {
    if (std::isnan(inside(x, y))) return;
    if (view.frame.color(x, y).a == 0 || IsStray(view, x, y)) inside(x, y) = kNoDepth;
  });
  Image<float> kept = inside;
  ForEachPixel(inside, [&](int x, int y) {
    const auto is_blend = [&](glm::ivec2 axis) { return IsBlend(inside, normals, {x, y}, axis); };
    if (P("BLEND",1) && !std::isnan(inside(x, y)) && std::ranges::any_of(kAxes, is_blend)) kept(x, y) = kNoDepth;
  });
  return kept;
}

// Fine detail loses some votes too, but not all over a patch.
Image<uint8_t> FindUnevenPatches(const Image<float>& depth, const Image<Rgba>& normals) {
  const int kPatchRadius = P("RAD", 6);
  Image<int> votes(depth.width(), depth.height());
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    const auto [worse, better] = std::minmax({FollowAxis(depth, normals, {x, y}, kAxes[0]),
                    FollowAxis(depth, normals, {x, y}, kAxes[1])});
    votes(x, y) = worse == Vote::kAgainst ? -P("AG",2) : static_cast<int>(worse) + static_cast<int>(better);
  });
  const Image<int> sums = BoxSums(std::move(votes), kPatchRadius);
  Image<uint8_t> uneven(depth.width(), depth.height());
  ForEachPixel(depth, [&](int x, int y) { uneven(x, y) = sums(x, y) < 0; });
  return uneven;
}

}  // namespace eyebake
