#include "worker/model/raster.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/model/raster.cc"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyebake::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Corners snap to 1/16 of a sample, so the edge functions are exact even in
// floats: no ray slips between two triangles, and the number of lanes changes
// nothing.
constexpr int kSnapBits = 4;
constexpr int kSnap = 1 << kSnapBits;

constexpr int kStrip = Raster::kStrip;

// Lanes lie across a strip and then down it, and most quads fit in one block.
using Real = hn::CappedTag<float, Raster::kBlock>;
using Whole = hn::RebindToSigned<Real>;
using Reals = hn::Vec<Real>;

// The surface's points as the camera sees them.
struct Corners {
  // In samples, and w.
  std::vector<glm::vec3> places;
  // The first column and row of samples at or past each, as 16 bits apiece.
  std::vector<uint32_t> cells;
};

HWY_INLINE Corners Project(const Surface& surface, const Camera camera,
                           int samples, glm::vec2 pivot) {
  Corners corners{std::vector<glm::vec3>(surface.points.size()),
                  std::vector<uint32_t>(surface.points.size())};
  const float scale = samples * kSnap;
  // Sample centres fall on whole numbers, and the last half rounds.
  const glm::vec2 origin = pivot * scale - 0.5f * kSnap + 0.5f;
  for (size_t i = 0; i < surface.points.size(); ++i) {
    const glm::vec3 seen = camera.FrameFromUnit(surface.points[i]);
    const glm::ivec2 snapped = glm::vec2(seen) * scale + origin;
    const glm::uvec2 cell = (snapped + (kSnap - 1)) >> kSnapBits;
    corners.places[i] = {glm::vec2(snapped) * (1.0f / kSnap), seen.z};
    corners.cells[i] = (cell.x & 0xffff) | cell.y << 16;
  }
  return corners;
}

using Quad = Surface::Quad;

HWY_INLINE bool SpansASample(const uint32_t* cells, const Quad& quad) {
  const auto [a, b, c, d] = quad;
  const uint32_t differing =
      (cells[a] ^ cells[b]) | (cells[a] ^ cells[c]) | (cells[a] ^ cells[d]);
  return std::min(differing & 0xffff, differing >> 16) != 0;
}

// Twice the area from the origin to a and b; positive if it faces the camera.
HWY_INLINE float Cross(glm::vec3 a, glm::vec3 b) {
  return a.y * b.x - a.x * b.y;
}

HWY_INLINE Reals Cross(glm::vec3 a, Reals x, Reals y) {
  return hn::Sub(hn::Mul(hn::Set(Real(), a.y), x),
                 hn::Mul(hn::Set(Real(), a.x), y));
}

HWY_INLINE bool FacesCamera(const glm::vec3* places, const Quad& quad) {
  const glm::vec3 a = places[quad[0]];
  const glm::vec3 c = places[quad[2]] - a;
  return std::max(Cross(places[quad[1]] - a, c),
                  Cross(c, places[quad[3]] - a)) > 0;
}

// A triangle from the origin to b and c. Its w follows from the areas that a
// sample makes with the edges to them.
class Triangle {
 public:
  Triangle(glm::vec3 b, glm::vec3 c) : area_(Cross(b, c)) {
    // Areas are multiples of 1/256, so this never divides by zero.
    const float per_area = 1 / (area_ + 1e-5f);
    per_b_ = b.z * per_area;
    per_c_ = c.z * per_area;
    area_ = area_ == 0 ? -1 : area_;
  }

  // kMiss outside it, and everywhere if it faces away.
  Reals Hit(Reals toward_b, Reals toward_c) const {
    const Real real;
    const Reals toward_origin =
        hn::Sub(hn::Set(real, area_), hn::Add(toward_b, toward_c));
    const Reals least = hn::Min(toward_origin, hn::Min(toward_b, toward_c));
    return hn::IfThenElse(hn::Lt(least, hn::Zero(real)),
                          hn::Set(real, Raster::kMiss),
                          hn::Add(hn::Mul(toward_b, hn::Set(real, per_b_)),
                                  hn::Mul(toward_c, hn::Set(real, per_c_))));
  }

 private:
  float area_;
  float per_b_;
  float per_c_;
};

// The samples that a quad may cover: from `low` up to, but without, `high`.
HWY_INLINE std::pair<glm::ivec2, glm::ivec2> SamplesAmong(const uint32_t* cells,
                                                          const Quad& quad) {
  const auto cell = [&](int i) {
    return glm::ivec2(cells[quad[i]] & 0xffff, cells[quad[i]] >> 16);
  };
  return {glm::min(glm::min(cell(0), cell(1)), glm::min(cell(2), cell(3))),
          glm::max(glm::max(cell(0), cell(1)), glm::max(cell(2), cell(3)))};
}

// The triangles abc and acd, in one loop.
HWY_INLINE void DrawQuad(const Corners& corners, const Quad& quad,
                         PackedNormal normal, Raster& raster) {
  alignas(64) static constexpr float kAcross[Raster::kBlock] = {
      0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
  alignas(64) static constexpr float kDown[Raster::kBlock] = {
      0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
  const Real real;
  const Whole whole;
  const auto [low, high] = SamplesAmong(corners.cells.data(), quad);
  const glm::vec3 a = corners.places[quad[0]];
  const glm::vec3 b = corners.places[quad[1]] - a;
  const glm::vec3 c = corners.places[quad[2]] - a;
  const glm::vec3 d = corners.places[quad[3]] - a;
  const Triangle first(b, c);
  const Triangle second(c, d);
  for (int left = low.x & -kStrip; left < high.x; left += kStrip) {
    for (int top = low.y; top < high.y; top += Raster::kBlock / kStrip) {
      float* depths = &raster.depths[raster.Index(left, top)];
      PackedNormal* normals = &raster.normals[raster.Index(left, top)];
      for (size_t i = 0; i < Raster::kBlock; i += hn::Lanes(real)) {
        const Reals x =
            hn::Add(hn::Load(real, kAcross + i), hn::Set(real, left - a.x));
        const Reals y =
            hn::Add(hn::Load(real, kDown + i), hn::Set(real, top - a.y));
        const Reals diagonal = Cross(c, x, y);
        const Reals w =
            hn::Add(hn::Min(first.Hit(hn::Neg(diagonal), Cross(b, x, y)),
                            second.Hit(hn::Neg(Cross(d, x, y)), diagonal)),
                    hn::Set(real, a.z));
        const Reals before = hn::LoadU(real, depths + i);
        const auto nearer = hn::RebindMask(whole, hn::Lt(w, before));
        hn::StoreU(hn::Min(w, before), real, depths + i);
        hn::StoreU(hn::IfThenElse(nearer, hn::Set(whole, normal),
                                  hn::LoadU(whole, normals + i)),
                   whole, normals + i);
      }
    }
  }
}

}  // namespace

void DrawSurface(const Surface& surface, std::span<const PackedNormal> normals,
                 const Camera& camera, int samples, Raster& raster) {
  const Corners corners = Project(surface, camera, samples, raster.pivot);
  // Most quads fall between two rows or face away, in no order that a branch
  // could predict.
  constexpr size_t kBatch = 1024;
  std::array<const Quad*, kBatch> showing;
  for (size_t first = 0; first < surface.quads.size(); first += kBatch) {
    const auto batch =
        std::span(surface.quads)
            .subspan(first, std::min(kBatch, surface.quads.size() - first));
    size_t spanning = 0;
    for (const Quad& quad : batch) {
      showing[spanning] = &quad;
      spanning += SpansASample(corners.cells.data(), quad);
    }
    size_t facing = 0;
    for (const Quad* quad : std::span(showing).first(spanning)) {
      showing[facing] = quad;
      facing += FacesCamera(corners.places.data(), *quad);
    }
    for (const Quad* quad : std::span(showing).first(facing)) {
      DrawQuad(corners, *quad, normals.empty() ? 0 : normals[quad->front()],
               raster);
    }
  }
}

}  // namespace eyebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyebake {

HWY_EXPORT(DrawSurface);

void Rasterize(const Surface& surface, std::span<const PackedNormal> normals,
               const Camera& camera, int samples, glm::vec2 phase,
               Raster& raster) {
  if (surface.points.empty()) {
    raster = {};
    return;
  }
  glm::vec2 low(Raster::kMiss);
  glm::vec2 high(-Raster::kMiss);
  for (const glm::vec3 point : surface.bounds) {
    const glm::vec2 seen = camera.FrameFromUnit(point);
    low = glm::min(low, seen);
    high = glm::max(high, seen);
  }
  raster.pivot = glm::ceil(-low - phase) + phase + 1.0f;
  raster.size = glm::ceil(high + raster.pivot) + 1.0f;
  // A block may start at the last sample.
  raster.rows = raster.size.y * samples + Raster::kBlock / Raster::kStrip;
  const size_t count = static_cast<size_t>(raster.rows) *
                       (raster.size.x * samples + Raster::kStrip);
  if (count > raster.depths.capacity()) {
    // Growing would copy what is about to be overwritten.
    raster.depths = std::vector<float>();
    raster.normals = std::vector<PackedNormal>();
    raster.depths.reserve(count + count / 2);
    raster.normals.reserve(count + count / 2);
  }
  raster.depths.assign(count, Raster::kMiss);
  raster.normals.resize(count);
  HWY_DYNAMIC_DISPATCH(DrawSurface)(surface, normals, camera, samples, raster);
}

Image<float> DrawDepth(const Surface& surface, const Camera& camera,
                       glm::ivec2 size, glm::vec2 pivot) {
  Raster raster;
  Rasterize(surface, {}, camera, 1, glm::fract(pivot), raster);
  const glm::ivec2 shift = glm::round(pivot - raster.pivot);
  const glm::ivec2 low = glm::max(shift, 0);
  const glm::ivec2 high = glm::min(shift + raster.size, size);
  Image<float> depth(size.x, size.y, Raster::kMiss);
  for (int y = low.y; y < high.y; ++y) {
    for (int x = low.x; x < high.x; ++x) {
      depth(x, y) = raster.depths[raster.Index(x - shift.x, y - shift.y)];
    }
  }
  return depth;
}

}  // namespace eyebake
#endif
