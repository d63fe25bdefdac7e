#include "worker/bake/relief/mend.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "worker/bake/relief/cushion.h"
#include "worker/bake/relief/depth_map.h"
#include "worker/bake/relief/integrate.h"
#include "worker/bake/relief/outliers.h"
#include "worker/bake/views/depth_layer.h"
#include "worker/bake/views/pixels.h"
#include "/tmp/w/dbg.h"

namespace eyebake {
namespace {

// Up to this share of a sound layer may seem uneven, in its finest detail. Less
// depth than that share is what chance leaves of a meaningless one.
#define kFewUneven P("FEW", 0.1)
#define kLeastKept P("KEPT", 0.15)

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

// Of the opaque pixels, or if there are none, of the solid ones.
template <typename Predicate>
float ShareOf(const Image<Rgba>& color, Predicate holds) {
  const auto counts =
      std::ranges::any_of(color.pixels(), IsOpaque) ? IsOpaque : IsSolid;
  float all = 0;
  float some = 0;
  ForEachPixel(color, [&](int x, int y) {
    if (!counts(color(x, y))) return;
    ++all;
    if (holds(x, y)) ++some;
  });
  return some / all;
}

// A clipped pixel lies beyond the last level that was measured on its side.
void BoundClippedPixels(const View& view, DepthPrior& prior) {
  const Image<uint16_t>& levels = view.frame.depth;
  std::vector<std::pair<uint16_t, float>> measured;
  ForEachPixel(levels, [&](int x, int y) {
    if (IsMeasured(levels(x, y))) measured.emplace_back(levels(x, y), view.depth(x, y));
  });
  const auto [lowest, highest] = std::ranges::minmax(measured);
  ForEachPixel(levels, [&](int x, int y) {
    if (levels(x, y) == 0 || IsMeasured(levels(x, y)) || std::isnan(prior.guess(x, y))) return;
    const bool high = levels(x, y) == kClippedHigh;
    prior.guess(x, y) = high ? highest.second : lowest.second;
    prior.side(x, y) = high == (highest.second < lowest.second) ? DepthPrior::kNearer : DepthPrior::kFarther;
  });
}

// Nothing if too little of the depth is of use.
std::optional<DepthBasis> MendLayer(const Image<Rgba>& normals, View& view) {
  const Image<Rgba>& color = view.frame.color;
  const Image<uint8_t> uneven = FindUnevenPatches(view.depth, normals);
  const auto lacks_depth = [&](int x, int y) { return std::isnan(view.depth(x, y)); };
  const auto is_lost = [&](int x, int y) { return lacks_depth(x, y) || uneven(x, y) != 0; };
  const float lost = ShareOf(color, is_lost);
  DBG("R lost %.3f lacks %.3f n%d\n", lost, ShareOf(color, lacks_depth), !normals.empty());
  if (lost > 1 - kLeastKept) return std::nullopt;
  Image<float> depth = WithoutFlyingPixels(view, normals);
  if (std::ranges::all_of(depth.pixels(), [](float w) { return std::isnan(w); })) return std::nullopt;
  const bool is_even = lost - ShareOf(color, lacks_depth) <= kFewUneven;
  if (is_even && ShareOf(color, lacks_depth) <= P("HOLES",0.02)) {
    FillHoles(color, depth);
    view.depth = std::move(depth);
    return DepthBasis::kMeasured;
  }
  ForEachPixel(depth, [&](int x, int y) {
    if (!is_even && uneven(x, y) != 0) depth(x, y) = kNoDepth;
  });
  DepthPrior prior{depth, {depth.width(), depth.height()}};
  FillHoles(color, prior.guess);
  BoundClippedPixels(view, prior);
  // Flying pixels and soft edges take the depth beside them.
  ForEachPixel(depth, [&](int x, int y) {
    if (P("PRE",1) && !is_lost(x, y)) depth(x, y) = prior.guess(x, y);
  });
  IntegrateNormals(normals.empty() ? NormalsOf(Inflate(view).front) : normals, prior, depth);
  ForEachPixel(depth, [&](int x, int y) {
    if (!IsSolid(color(x, y))) depth(x, y) = kNoDepth;
  });
  FillHoles(color, depth);
  view.depth = std::move(depth);
  return DepthBasis::kMended;
}

}  // namespace

DepthBasis MendDepth(View& view) {
  const Frame& frame = view.frame;
  const Image<Rgba> no_normals;
  const Image<Rgba>& normals =
      HasSoundNormals(frame) ? frame.normal : no_normals;
  if (!view.depth.empty()) {
    if (const auto basis = MendLayer(normals, view)) return *basis;
  }
  view.depth = {};
  if (normals.empty()) return DepthBasis::kOutline;
  view.depth = Image<float>(normals.width(), normals.height(), kNoDepth);
  IntegrateNormals(normals, {Inflate(view).front, {normals.width(), normals.height()}}, view.depth);
  FillHoles(frame.color, view.depth);
  return DepthBasis::kNormals;
}

}  // namespace eyebake
