#include "worker/correct/reshape.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "worker/model/nearest.h"
#include "worker/model/pixels.h"
#include "worker/model/raster.h"
#include "worker/reconstruct/shape/outline.h"
#include "worker/views/mask.h"

namespace eyebake {
namespace {

// In voxels: a part that lies this near to where it is painted is moved there.
constexpr float kMisplaced = 2;

// In pixels: further from the old shape, a part is new and not a wider edge.
constexpr float kNewPart = 5;

// A translucent unit's outline runs at half of its own opacity.
Image<Rgba> Opaque(const Image<Rgba>& color, int opacity) {
  return MapPixels(color, [&](Rgba pixel) {
    return Rgba{0, 0, 0,
                static_cast<uint8_t>(std::min(255, pixel.a * 255 / opacity))};
  });
}

// A painted view, on a canvas that holds both of its frames.
class Stencil {
 public:
  Stencil(const PaintedView& view, float voxel)
      : camera_(view.camera),
        line_(view.line),
        per_voxel_(1 / (voxel * camera_.scale)) {
    const float reach =
        (Volume::kBand + kMisplaced) / per_voxel_ + view.line + 1;
    const float margin = std::ceil(reach) + 2;
    pivot_ = glm::max(view.painted.pivot, view.drawn.pivot) + margin;
    size_ = pivot_ + glm::max(FarCorner(view.painted), FarCorner(view.drawn)) +
            margin;
    const uint8_t opacity = view.Opacity();
    const auto distance = [&](const Frame& frame) {
      const glm::ivec2 corner = glm::round(frame.pivot - pivot_);
      return OutlineDistance(
          Coverage(
              Opaque(frame.color.Crop({corner.x, corner.y, size_.x, size_.y}),
                     opacity)),
          reach);
    };
    painted_ = distance(view.painted);
    drawn_ = distance(view.drawn);
    // Where the artist has left the outline alone, it cuts nothing: carving by
    // a model's own picture would wear its edges.
    constexpr float kUntouched = 0.1F;
    cut_ = painted_;
    CombineInto(cut_.pixels(), painted_.pixels(), drawn_.pixels(),
                [&](float now, float before) {
                  return now + view.line -
                         (now <= before + kUntouched ? 0.25F : 0);
                });
  }

  Mask CoverageOf(const Surface& surface) const {
    const Image<float> depth = DrawDepth(surface, camera_, size_, pivot_);
    return MaskWhere(
        depth, [&](int x, int y) { return depth(x, y) != Raster::kMiss; });
  }

  // Finds the pixels that the volume should cover and `now` does not, and for
  // each the nearest that `source` covers. `first` is the volume as it came.
  void PlanGrowth(const Surface& first, const Surface& now,
                  const Surface& source) {
    constexpr float kLeastGrowth = 0.25F;
    const Mask had = CoverageOf(first);
    const Mask has = CoverageOf(now);
    const Mask missing = MaskWhere(has, [&](int x, int y) {
      // What is drawn without it is another model's.
      return painted_(x, y) + line_ < -kLeastGrowth && has(x, y) == 0 &&
             (had(x, y) != 0 || drawn_(x, y) + line_ > 0);
    });
    growth_ = Dilated(missing, static_cast<int>(std::ceil(1 / per_voxel_)));
    const Mask covered = CoverageOf(source);
    source_ = NearestSet(covered);
    farthest_ = 0;
    has_new_part_.assign(size_.y, false);
    ForEachPixel(growth_, [&](int x, int y) {
      if (growth_(x, y) == 0) return;
      // A ray along the very edge passes through little, so it takes one
      // further in.
      glm::ivec2& nearest = source_(x, y);
      if (nearest == glm::ivec2(x, y)) return;
      const glm::vec2 inward =
          glm::normalize(glm::vec2(nearest - glm::ivec2(x, y)));
      const glm::ivec2 deeper =
          glm::round(glm::vec2(nearest) + inward * camera_.scale);
      if (InMask(covered, deeper.x, deeper.y)) nearest = deeper;
      const float length = glm::length(Shift({x, y}));
      farthest_ = std::max(farthest_, length);
      if (length >= kNewPart) has_new_part_[y] = true;
    });
  }

  // How far growth reaches, in unit space.
  float farthest() const { return farthest_; }

  // Where a point falls among the pixels' centres, if it is on the canvas.
  std::optional<glm::vec2> Find(glm::vec3 point) const {
    const glm::vec2 at =
        glm::vec2(camera_.FrameFromUnit(point)) + pivot_ - 0.5F;
    if (at.x < 0 || at.y < 0 || at.x >= size_.x - 1 || at.y >= size_.y - 1)
      return std::nullopt;
    return at;
  }

  // From the painted outline, in voxels.
  float Distance(glm::vec2 at) const {
    const glm::ivec2 pixel = at;
    const glm::vec2 share = at - glm::vec2(pixel);
    const auto along = [&](int y) {
      return glm::mix(cut_(pixel.x, y), cut_(pixel.x + 1, y), share.x);
    };
    return glm::mix(along(pixel.y), along(pixel.y + 1), share.y) * per_voxel_;
  }

  // The way to the part that a new one continues, if one grows here.
  std::optional<glm::vec3> Growth(glm::vec2 at) const {
    const glm::ivec2 pixel = at + 0.5F;
    if (growth_(pixel.x, pixel.y) == 0) return std::nullopt;
    return Shift(pixel);
  }

  // Whether a new part grows anywhere at this height.
  bool HasNewPartBeside(glm::vec2 at) const {
    return has_new_part_[std::lround(at.y)];
  }

  // Whether the two views' rays cross well enough to place a part.
  bool Crosses(const Stencil& other) const {
    constexpr float kCosine = 0.9F;
    return std::abs(glm::dot(camera_.Ray(), other.camera_.Ray())) < kCosine;
  }

 private:
  glm::vec3 Shift(glm::ivec2 pixel) const {
    return camera_.UnitDirection(
        {glm::vec2(source_(pixel.x, pixel.y) - pixel) / camera_.scale, 0});
  }

  Camera camera_;
  float line_;
  float per_voxel_;
  glm::vec2 pivot_;
  glm::ivec2 size_;
  // Distances to outlines, in pixels.
  Image<float> painted_;
  Image<float> drawn_;
  Image<float> cut_;
  Mask growth_;
  Image<glm::ivec2> source_;
  std::vector<bool> has_new_part_;
  float farthest_ = 0;
};

// How far outside the outlines a point is, in voxels.
float Outside(std::span<const Stencil> stencils, glm::vec3 point) {
  float outside = -Volume::kBand;
  for (const Stencil& stencil : stencils) {
    const std::optional<glm::vec2> at = stencil.Find(point);
    if (!at) return std::numeric_limits<float>::max();
    outside = std::max(outside, stencil.Distance(*at));
  }
  return outside;
}

// The distance to what grows from `source`. The point is on every canvas.
float GrownFrom(const Volume& source, std::span<const Stencil> stencils,
                glm::vec3 point) {
  float distance = Volume::kBand;
  std::optional<std::pair<const Stencil*, glm::vec3>> last;
  for (const Stencil& stencil : stencils) {
    const std::optional<glm::vec3> way = stencil.Growth(*stencil.Find(point));
    if (!way) continue;
    const bool is_new = glm::length(*way) >= kNewPart;
    // One view alone would make a second copy of a part that two views place.
    const bool is_placed_by_two =
        is_new && std::ranges::any_of(stencils, [&](const Stencil& other) {
          return other.Crosses(stencil) &&
                 other.HasNewPartBeside(*other.Find(point));
        });
    if (!is_placed_by_two)
      distance = std::min(distance, source.Sample(point + *way));
    if (last && stencil.Crosses(*last->first)) {
      if (is_new && glm::length(last->second) >= kNewPart)
        return -Volume::kBand;
      // Each view tells its own way across, and both the way up.
      distance = std::min(
          distance,
          source.Sample(point + (*way + last->second) * glm::vec3(1, 1, 0.5F)));
    }
    last = {&stencil, *way};
  }
  return distance;
}

// `change` takes each voxel's centre and distance, up to `margin` pixels beyond
// the volume's box.
Volume Changed(const Volume& volume, float margin, auto change) {
  const float voxel = volume.voxel();
  const int voxels = static_cast<int>(std::ceil(margin / voxel));
  const glm::ivec3 low = volume.low() - voxels;
  return Volume::FromColumns(
      voxel, low, volume.high() + voxels,
      [&](int x, int y, std::span<float> distances) {
        volume.ReadColumn(x, y, low.z, distances);
        for (int z = 0; z < std::ssize(distances); ++z)
          distances[z] =
              change((glm::vec3(x, y, low.z + z) + 0.5F) * voxel, distances[z]);
      });
}

Volume Cut(const Volume& volume, std::span<const Stencil> stencils,
           float slack) {
  return Changed(volume, 0, [&](glm::vec3 point, float distance) {
    if (distance >= Volume::kBand) return distance;
    return std::clamp(Outside(stencils, point) - slack, distance,
                      Volume::kBand);
  });
}

Volume Grown(const Volume& volume, const Volume& source, const Surface& first,
             std::span<Stencil> stencils) {
  const Surface now = ExtractSurface(volume);
  const Surface from = ExtractSurface(source);
  float farthest = 0;
  for (Stencil& stencil : stencils) {
    stencil.PlanGrowth(first, now, from);
    farthest = std::max(farthest, stencil.farthest());
  }
  const float margin = farthest + kMisplaced * volume.voxel();
  return Changed(volume, margin, [&](glm::vec3 point, float distance) {
    if (distance <= -Volume::kBand) return distance;
    const float outside = Outside(stencils, point);
    if (outside >= distance) return distance;
    return std::clamp(GrownFrom(source, stencils, point), outside, distance);
  });
}

std::vector<Stencil> StencilsOf(std::span<const PaintedView> views,
                                float voxel) {
  std::vector<Stencil> stencils;
  for (const PaintedView& view : views) stencils.emplace_back(view, voxel);
  return stencils;
}

}  // namespace

uint8_t PaintedView::Opacity() const {
  return std::max<uint8_t>(
      std::min(PeakAlpha(painted.color), PeakAlpha(drawn.color)), 1);
}

Volume Carved(const Volume& volume, std::span<const PaintedView> views) {
  return Cut(volume, StencilsOf(views, volume.voxel()), 0);
}

Volume Reshaped(const Volume& volume, std::span<const PaintedView> views) {
  std::vector<Stencil> stencils = StencilsOf(views, volume.voxel());
  Volume shape = Cut(volume, stencils, 0);
  if (shape.empty()) return shape;
  const Surface first = ExtractSurface(volume);
  // What is only misplaced moves first. What is rubbed out is no source.
  shape = Grown(shape, Cut(volume, stencils, kMisplaced), first, stencils);
  return Grown(shape, shape, first, stencils);
}

}  // namespace eyebake
