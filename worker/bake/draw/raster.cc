#include "worker/bake/draw/raster.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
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

constexpr int kRowLanes = 4;

struct Corner {
  int x;
  int y;
  float w;
};

// Twice the area from a and b to (x, y); positive if it faces the camera.
HWY_INLINE int Area(const Corner& a, const Corner& b, int x, int y) {
  return (b.y - a.y) * (x - a.x) - (b.x - a.x) * (y - a.y);
}

// Lanes lie along a row of samples, and a quad spans three or four.
using Real = hn::CappedTag<float, kRowLanes>;
using Whole = hn::RebindToSigned<Real>;
using Reals = hn::Vec<Real>;
using Wholes = hn::Vec<Whole>;

// Area() for the samples from (x, y) rightward.
HWY_INLINE Wholes Areas(const Corner& a, const Corner& b, int x, int y) {
  const Whole whole;
  return hn::Add(
      hn::Set(whole, Area(a, b, x * kSnap, y * kSnap)),
      hn::Mul(hn::Iota(whole, 0), hn::Set(whole, (b.y - a.y) * kSnap)));
}

// What going down a row takes from Area().
HWY_INLINE Wholes RowStep(const Corner& a, const Corner& b) {
  return hn::Set(Whole(), (b.x - a.x) * kSnap);
}

// A triangle's w from the areas opposite its second and third corners.
struct Slope {
  Slope(const Corner& a, const Corner& b, const Corner& c)
      : area(Area(a, b, c.x, c.y)), w(a.w) {
    const float per_area = 1.0f / std::max(area, 1);
    per_b = (b.w - a.w) * per_area;
    per_c = (c.w - a.w) * per_area;
    if (area == 0) area = -1;
  }

  int area;
  float w;
  float per_b;
  float per_c;
};

// kMiss outside the triangle, and everywhere if it faces away.
HWY_INLINE Reals Hit(const Slope& slope, Wholes toward_b, Wholes toward_c) {
  const Real real;
  const Whole whole;
  const Wholes toward_a =
      hn::Sub(hn::Set(whole, slope.area), hn::Add(toward_b, toward_c));
  const auto outside =
      hn::Lt(hn::Or(toward_a, hn::Or(toward_b, toward_c)), hn::Zero(whole));
  const Reals rise = hn::Add(
      hn::Mul(hn::ConvertTo(real, toward_b), hn::Set(real, slope.per_b)),
      hn::Mul(hn::ConvertTo(real, toward_c), hn::Set(real, slope.per_c)));
  return hn::IfThenElse(hn::RebindMask(real, outside),
                        hn::Set(real, Raster::kMiss),
                        hn::Add(hn::Set(real, slope.w), rise));
}

// The first and the last sample between four coordinates.
HWY_INLINE std::pair<int, int> SamplesAmong(int a, int b, int c, int d) {
  return {(std::min(std::min(a, b), std::min(c, d)) + kSnap - 1) >> kSnapBits,
          std::max(std::max(a, b), std::max(c, d)) >> kSnapBits};
}

HWY_INLINE bool Shows(const Corner& a, const Corner& b, const Corner& c,
                      const Corner& d) {
  const auto [top, bottom] = SamplesAmong(a.y, b.y, c.y, d.y);
  const int area = std::max(Area(c, a, b.x, b.y), Area(a, c, d.x, d.y));
  return std::min(area, bottom - top + 1) > 0;
}

// The triangles abc and acd, in one loop.
HWY_INLINE void DrawQuad(const Corner& a, const Corner& b, const Corner& c,
                         const Corner& d, int point, Raster& raster) {
  const auto [top, bottom] = SamplesAmong(a.y, b.y, c.y, d.y);
  const auto [left, right] = SamplesAmong(a.x, b.x, c.x, d.x);
  const Real real;
  const Whole whole;
  const Slope first(a, b, c);
  const Slope second(a, c, d);
  const int stride = raster.depth.width();
  for (int x = left; x <= right; x += static_cast<int>(hn::Lanes(real))) {
    Wholes ab = Areas(a, b, x, top);
    Wholes ca = Areas(c, a, x, top);
    Wholes da = Areas(d, a, x, top);
    float* depth = &raster.depth(x, top);
    int32_t* points = &raster.point(x, top);
    for (int y = top; y <= bottom; ++y, depth += stride, points += stride) {
      const Reals w = hn::Min(Hit(first, ca, ab), Hit(second, da, hn::Neg(ca)));
      const Reals before = hn::LoadU(real, depth);
      const auto nearer = hn::RebindMask(whole, hn::Lt(w, before));
      hn::StoreU(hn::Min(w, before), real, depth);
      hn::StoreU(hn::IfThenElse(nearer, hn::Set(whole, point),
                                hn::LoadU(whole, points)),
                 whole, points);
      ab = hn::Sub(ab, RowStep(a, b));
      ca = hn::Sub(ca, RowStep(c, a));
      da = hn::Sub(da, RowStep(d, a));
    }
  }
}

}  // namespace

void DrawSkin(const Skin& skin, const Camera camera, int samples,
              Raster& raster) {
  std::vector<Corner> corners(skin.points.size());
  const float scale = samples * kSnap;
  // Sample centres fall on whole numbers, and the last half rounds.
  const glm::vec2 origin = raster.pivot * scale - 0.5f * kSnap + 0.5f;
  for (size_t i = 0; i < corners.size(); ++i) {
    const glm::vec3 seen = camera.FrameFromUnit(skin.points[i]);
    corners[i] = {static_cast<int>(seen.x * scale + origin.x),
                  static_cast<int>(seen.y * scale + origin.y), seen.z};
  }
  // Most quads face away or fall between two rows, in no order that a branch
  // could predict.
  constexpr size_t kBatch = 1024;
  std::array<int, kBatch> showing;
  for (size_t first = 0; first < skin.quads.size(); first += kBatch) {
    size_t count = 0;
    for (size_t i = first; i < std::min(first + kBatch, skin.quads.size());
         ++i) {
      const auto [a, b, c, d] = skin.quads[i];
      showing[count] = static_cast<int>(i);
      count += Shows(corners[a], corners[b], corners[c], corners[d]);
    }
    for (const int i : std::span(showing).first(count)) {
      const auto [a, b, c, d] = skin.quads[i];
      DrawQuad(corners[a], corners[b], corners[c], corners[d], a, raster);
    }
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
  for (const glm::vec3 point : skin.bounds) {
    const glm::vec2 seen = camera.FrameFromUnit(point);
    low = glm::min(low, seen);
    high = glm::max(high, seen);
  }
  Raster raster;
  raster.pivot = glm::ceil(-low - phase) + phase + 1.0f;
  raster.size = glm::ceil(high + raster.pivot) + 1.0f;
  // A row of lanes may start at the last sample.
  const glm::ivec2 grid =
      raster.size * samples + glm::ivec2(HWY_NAMESPACE::kRowLanes, 0);
  raster.depth = Image<float>(grid.x, grid.y, Raster::kMiss);
  raster.point = Image<int32_t>(grid.x, grid.y);
  HWY_DYNAMIC_DISPATCH(DrawSkin)(skin, camera, samples, raster);
  return raster;
}

}  // namespace eyebake
#endif
