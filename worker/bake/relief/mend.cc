#include "worker/bake/relief/mend.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "worker/bake/relief/cushion.h"
#include "worker/bake/relief/depth_map.h"
#include "worker/bake/relief/integrate.h"
#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// Fewer holes than this share of the pixels take the depth beside them; less
// depth than that share is what chance leaves of a meaningless layer.
constexpr float kFewHoles = 0.02F;
constexpr float kLeastKept = 0.15F;

// Drops depths that lie outside the art, or far from most of their neighbours.
Image<float> WithoutStrays(const View& view) {
  constexpr int kFewestFellows = 3;
  Image<float> depth = view.depth;
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    int fellows = 0;
    int others = 0;
    ForEachAround(depth, x, y, 1, [&](int u, int v) {
      if (!IsSolid(view.frame.color(u, v)) || std::isnan(view.depth(u, v)))
        return;
      ++(Joined(view.depth(u, v), view.depth(x, y)) ? fellows : others);
    });
    if (view.frame.color(x, y).a == 0 ||
        (fellows < kFewestFellows && others > fellows)) {
      depth(x, y) = kNoDepth;
    }
  });
  return depth;
}

// Spreads depth to the covered pixels that have none, ring by ring. It crosses
// clear pixels too, to reach parts that stand apart.
void FillHoles(const Image<Rgba>& color, Image<float>& depth) {
  int holes = 0;
  ForEachPixel(depth, [&](int x, int y) {
    holes += color(x, y).a > 0 && std::isnan(depth(x, y));
  });
  std::vector<glm::ivec2> queue;
  for (const bool solid : {true, false}) {
    ForEachPixel(depth, [&](int x, int y) {
      if (!std::isnan(depth(x, y)) && IsSolid(color(x, y)) == solid)
        queue.emplace_back(x, y);
    });
  }
  for (size_t next = 0; holes > 0 && next < queue.size(); ++next) {
    const glm::ivec2 from = queue[next];
    for (const glm::ivec2 step : kSideSteps) {
      const glm::ivec2 to = from + step;
      if (!depth.Contains(to.x, to.y) || !std::isnan(depth(to.x, to.y)))
        continue;
      depth(to.x, to.y) = depth(from.x, from.y);
      holes -= color(to.x, to.y).a > 0;
      queue.push_back(to);
    }
  }
  ForEachPixel(depth, [&](int x, int y) {
    if (color(x, y).a == 0) depth(x, y) = kNoDepth;
  });
}

// 1 if the depth runs evenly through a pixel along `side`, and as the normals
// say if there are any; -1 if not; 0 if it cannot be told.
int Vote(const Image<float>& depth, const Image<Rgba>& normals, glm::ivec2 at,
         glm::ivec2 side) {
  constexpr int kReach = 2;
  // In pixels, and as a share of the rise.
  constexpr float kNoise = 2;
  constexpr float kSlack = 0.5F;
  constexpr float kLeastFacing = 0.3F;
  const float before = DepthOrNone(depth, at - side * kReach);
  const float after = DepthOrNone(depth, at + side * kReach);
  const float bend = before + after - 2 * depth(at.x, at.y);
  if (std::isnan(bend)) return 0;
  if (std::abs(bend) > 2 * kNoise) return -1;
  if (normals.empty()) return 1;
  glm::vec3 normal(0);
  for (int i = -kReach; i <= kReach; ++i) {
    normal += FrameNormal(normals(at.x + i * side.x, at.y + i * side.y));
  }
  if (-normal.z <= kLeastFacing * glm::length(normal)) return 0;
  const float rise =
      2 * kReach * glm::dot(glm::vec2(normal), glm::vec2(side)) / -normal.z;
  return std::abs(after - before - rise) <= kNoise + kSlack * std::abs(rise)
             ? 1
             : -1;
}

// Each pixel's sum over the square about it.
Image<int> BoxSums(Image<int> values, int radius) {
  for (const glm::ivec2 axis : {glm::ivec2(1, 0), {0, 1}}) {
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

// The edges of true surfaces lose the vote too, but only along thin lines.
void DropUnevenPatches(const Image<Rgba>& normals, Image<float>& depth) {
  constexpr int kPatchRadius = 6;
  Image<int> votes(depth.width(), depth.height());
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    const int across = Vote(depth, normals, {x, y}, {1, 0});
    const int down = Vote(depth, normals, {x, y}, {0, 1});
    votes(x, y) = std::min(across, down) < 0 ? -1 : across + down;
  });
  const Image<int> sums = BoxSums(votes, kPatchRadius);
  ForEachPixel(depth, [&](int x, int y) {
    if (sums(x, y) < 0) depth(x, y) = kNoDepth;
  });
}

// Of the opaque pixels, or if there are none, of the solid ones.
float ShareWithDepth(const View& view) {
  const Image<Rgba>& color = view.frame.color;
  const auto counts =
      std::ranges::any_of(color.pixels(), IsOpaque) ? IsOpaque : IsSolid;
  float all = 0;
  float known = 0;
  ForEachPixel(color, [&](int x, int y) {
    if (!counts(color(x, y))) return;
    ++all;
    if (!std::isnan(view.depth(x, y))) ++known;
  });
  return known / all;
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

DepthBasis MendDepth(View& view) {
  const Frame& frame = view.frame;
  const Image<Rgba> no_normals;
  const Image<Rgba>& normals =
      HasSoundNormals(frame) ? frame.normal : no_normals;
  float kept = 0;
  if (!view.depth.empty()) {
    view.depth = WithoutStrays(view);
    DropUnevenPatches(normals, view.depth);
    kept = ShareWithDepth(view);
  }
  if (getenv("DBG"))
    fprintf(stderr, "R kept %.3f normals %d\n", kept, !normals.empty());
  if (kept >= 1 - kFewHoles) {
    FillHoles(frame.color, view.depth);
    return DepthBasis::kMeasured;
  }
  if (kept >= kLeastKept) {
    Image<float> guess = view.depth;
    FillHoles(frame.color, guess);
    IntegrateNormals(normals.empty() ? NormalsOf(Inflate(view).front) : normals,
                     guess, view.depth);
    FillHoles(frame.color, view.depth);
    return DepthBasis::kMended;
  }
  view.depth = {};
  if (normals.empty()) return DepthBasis::kOutline;
  view.depth = Image<float>(normals.width(), normals.height(), kNoDepth);
  IntegrateNormals(normals, Inflate(view).front, view.depth);
  FillHoles(frame.color, view.depth);
  return DepthBasis::kNormals;
}

}  // namespace eyebake
