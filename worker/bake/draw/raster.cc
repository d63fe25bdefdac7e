#include "worker/bake/draw/raster.h"

#include <algorithm>
#include <span>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/bake/draw/raster.cc"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyebake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Corners snap to 1/16 of a sample, so the edge functions are exact: no ray
// slips between two triangles, and the number of lanes changes nothing.
constexpr int kSnapBits = 4;
constexpr int kSnap = 1 << kSnapBits;

struct Corner {
  int x;
  int y;
  float w;
};

// Twice the area of abc; positive if it faces the camera.
HWY_INLINE int Area(const Corner& a, const Corner& b, int x, int y) {
  return (b.y - a.y) * (x - a.x) - (b.x - a.x) * (y - a.y);
}

// An edge function over a row of lanes.
HWY_INLINE void DrawTriangle(const Corner& a, const Corner& b, const Corner& c,
                             int point, Raster& raster) {
  const int area = Area(a, b, c.x, c.y);
  if (area <= 0) return;
  const int top = (std::min({a.y, b.y, c.y}) + kSnap - 1) >> kSnapBits;
  const int bottom = std::max({a.y, b.y, c.y}) >> kSnapBits;
  if (top > bottom) return;
  const int left = (std::min({a.x, b.x, c.x}) + kSnap - 1) >> kSnapBits;
  const int right = std::max({a.x, b.x, c.x}) >> kSnapBits;

  const hn::CappedTag<float, 4> real;
  const hn::RebindToSigned<decltype(real)> whole;
  const auto lane = hn::Iota(whole, 0);
  const auto all = [&](int value) { return hn::Set(whole, value); };
  const auto per_b = hn::Set(real, (b.w - a.w) / area);
  const auto per_c = hn::Set(real, (c.w - a.w) / area);
  for (int x = left; x <= right; x += static_cast<int>(hn::Lanes(real))) {
    auto toward_b = hn::Add(all(Area(c, a, x * kSnap, top * kSnap)),
                            hn::Mul(lane, all((a.y - c.y) * kSnap)));
    auto toward_c = hn::Add(all(Area(a, b, x * kSnap, top * kSnap)),
                            hn::Mul(lane, all((b.y - a.y) * kSnap)));
    for (int y = top; y <= bottom; ++y) {
      const auto toward_a = hn::Sub(all(area), hn::Add(toward_b, toward_c));
      const auto within =
          hn::Gt(hn::Or(toward_a, hn::Or(toward_b, toward_c)), all(-1));
      const auto w =
          hn::Add(hn::Add(hn::Set(real, a.w),
                          hn::Mul(hn::ConvertTo(real, toward_b), per_b)),
                  hn::Mul(hn::ConvertTo(real, toward_c), per_c));
      float* depth = &raster.depth(x, y);
      int32_t* points = &raster.point(x, y);
      const auto before = hn::LoadU(real, depth);
      const auto hit = hn::And(hn::RebindMask(real, within), hn::Lt(w, before));
      hn::StoreU(hn::IfThenElse(hit, w, before), real, depth);
      hn::StoreU(hn::IfThenElse(hn::RebindMask(whole, hit), all(point),
                                hn::LoadU(whole, points)),
                 whole, points);
      toward_b = hn::Sub(toward_b, all((a.x - c.x) * kSnap));
      toward_c = hn::Sub(toward_c, all((b.x - a.x) * kSnap));
    }
  }
}

}  // namespace

void DrawSkin(const Skin& skin, const Camera& camera, int samples,
              Raster& raster) {
  std::vector<Corner> corners;
  corners.reserve(skin.points.size());
  const float scale = samples * kSnap;
  // Sample centres fall on whole numbers, and the last half rounds.
  const glm::vec2 origin = raster.pivot * scale - 0.5f * kSnap + 0.5f;
  for (const glm::vec3 point : skin.points) {
    const glm::vec3 seen = camera.FrameFromUnit(point);
    corners.push_back({static_cast<int>(seen.x * scale + origin.x),
                       static_cast<int>(seen.y * scale + origin.y), seen.z});
  }
  for (const auto& [a, b, c, d] : skin.quads) {
    DrawTriangle(corners[a], corners[b], corners[c], b, raster);
    DrawTriangle(corners[a], corners[c], corners[d], d, raster);
  }
}

}  // namespace eyebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyebake {

HWY_EXPORT(DrawSkin);

Raster Rasterize(const Skin& skin, const Camera& camera, int samples,
                 glm::vec2 phase) {
  if (skin.points.empty()) return {};
  glm::vec2 low(Raster::kMiss);
  glm::vec2 high(-Raster::kMiss);
  for (const glm::vec3 point : skin.points) {
    const glm::vec2 seen = camera.FrameFromUnit(point);
    low = glm::min(low, seen);
    high = glm::max(high, seen);
  }
  Raster raster;
  raster.pivot = glm::ceil(-low - phase) + phase + 1.0f;
  raster.size = glm::ceil(high + raster.pivot) + 1.0f;
  // A row of lanes may start at the last sample.
  const glm::ivec2 grid = raster.size * samples + glm::ivec2(4, 0);
  raster.depth = Image<float>(grid.x, grid.y, Raster::kMiss);
  raster.point = Image<int32_t>(grid.x, grid.y);
  HWY_DYNAMIC_DISPATCH(DrawSkin)(skin, camera, samples, raster);
  return raster;
}

}  // namespace eyebake
#endif
