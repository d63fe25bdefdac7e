#include "worker/correct/reshape.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "worker/model/nearest.h"
#include "worker/model/raster.h"
#include "worker/reconstruct/shape/outline.h"
#include "worker/views/mask.h"

namespace eyebake {
namespace {

// A translucent unit's outline runs at half of its own opacity.
Image<Rgba> Opaque(const Image<Rgba>& color) {
  const int peak =
      std::max<int>(1, std::ranges::max(color.pixels(), {}, &Rgba::a).a);
  return MapPixels(color, [&](Rgba pixel) {
    return Rgba{0, 0, 0, static_cast<uint8_t>(pixel.a * 255 / peak)};
  });
}

// A painted view, on a canvas that holds both of its frames.
class Stencil {
 public:
  Stencil(const PaintedView& view, float voxel)
      : camera_(view.camera), per_voxel_(1 / (voxel * camera_.scale)) {
    const float reach = Volume::kBand / per_voxel_ + view.line + 1;
    const float margin = std::ceil(reach) + 2;
    const auto far_corner = [](const Frame& frame) {
      return glm::vec2(frame.color.width(), frame.color.height()) - frame.pivot;
    };
    pivot_ = glm::max(view.painted.pivot, view.drawn.pivot) + margin;
    size_ = pivot_ +
            glm::max(far_corner(view.painted), far_corner(view.drawn)) + margin;
    const auto distance = [&](const Frame& frame) {
      const glm::ivec2 corner = glm::round(frame.pivot - pivot_);
      return OutlineDistance(Coverage(Opaque(frame.color.Crop(
                                 {corner.x, corner.y, size_.x, size_.y}))),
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

  // Finds, for each pixel that is painted and not drawn, the nearest that is
  // well within the volume.
  void PlanGrowth(const Surface& surface) {
    constexpr float kLeastGrowth = 0.2F;
    const Image<float> depth = DrawDepth(surface, camera_, size_, pivot_);
    const Mask covered = MaskWhere(
        depth, [&](int x, int y) { return depth(x, y) != Raster::kMiss; });
    Mask core = covered;
    for (int i = 0; i < camera_.scale; ++i) core = Eroded(core);
    source_ = NearestSet(MaskArea(core) > 0 ? core : covered);
    const Mask missing = MaskWhere(depth, [&](int x, int y) {
      return painted_(x, y) < 0 && drawn_(x, y) > 0 &&
             drawn_(x, y) - painted_(x, y) > kLeastGrowth;
    });
    growth_ = Dilated(
        missing, static_cast<int>(std::ceil(camera_.scale + 1 / per_voxel_)));
    ForEachPixel(growth_, [&](int x, int y) {
      if (growth_(x, y) != 0)
        farthest_ = std::max(farthest_, glm::length(Shift({x, y})));
    });
  }

  const Camera& camera() const { return camera_; }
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
    if (growth_.empty() || growth_(pixel.x, pixel.y) == 0) return std::nullopt;
    return Shift(pixel);
  }

 private:
  glm::vec3 Shift(glm::ivec2 pixel) const {
    return camera_.UnitDirection(
        {glm::vec2(source_(pixel.x, pixel.y) - pixel) / camera_.scale, 0});
  }

  Camera camera_;
  float per_voxel_;
  glm::vec2 pivot_;
  glm::ivec2 size_;
  // Distances to outlines, in pixels.
  Image<float> painted_;
  Image<float> drawn_;
  Image<float> cut_;
  Mask growth_;
  Image<glm::ivec2> source_;
  float farthest_ = 0;
};

// `distance` is the volume's own at `point`.
float Corrected(const Volume& volume, std::span<const Stencil> stencils,
                glm::vec3 point, float distance) {
  // In pixels: further from the old shape, a part is new and not a wider edge.
  constexpr float kNewPart = 4;
  // The cosine under which two rays cross well enough to place a part.
  constexpr float kCrossing = 0.9F;
  float outside = -Volume::kBand;
  for (const Stencil& stencil : stencils) {
    const std::optional<glm::vec2> at = stencil.Find(point);
    if (at) outside = std::max(outside, stencil.Distance(*at));
    if (!at || outside >= Volume::kBand) return Volume::kBand;
  }
  const Stencil* has_new_part = nullptr;
  for (const Stencil& stencil : stencils) {
    if (distance <= outside) break;
    const std::optional<glm::vec3> way = stencil.Growth(*stencil.Find(point));
    if (!way) continue;
    distance = std::min(distance, volume.Sample(point + *way));
    if (glm::length(*way) < kNewPart) continue;
    if (has_new_part == nullptr) {
      has_new_part = &stencil;
    } else if (std::abs(glm::dot(has_new_part->camera().Ray(),
                                 stencil.camera().Ray())) < kCrossing) {
      distance = -Volume::kBand;
    }
  }
  return std::max(distance, outside);
}

Volume Apply(const Volume& volume, std::span<const Stencil> stencils) {
  float farthest = 0;
  for (const Stencil& stencil : stencils)
    farthest = std::max(farthest, stencil.farthest());
  const float voxel = volume.voxel();
  const int margin = static_cast<int>(std::ceil(farthest / voxel));
  const glm::ivec3 low = volume.low() - margin;
  return Volume::FromColumns(
      voxel, low, volume.high() + margin,
      [&](int x, int y, std::span<float> distances) {
        volume.ReadColumn(x, y, low.z, distances);
        for (int z = 0; z < std::ssize(distances); ++z) {
          if (margin == 0 && distances[z] >= Volume::kBand) continue;
          const glm::vec3 point = (glm::vec3(x, y, low.z + z) + 0.5F) * voxel;
          distances[z] = Corrected(volume, stencils, point, distances[z]);
        }
      });
}

std::vector<Stencil> StencilsOf(std::span<const PaintedView> views,
                                float voxel) {
  std::vector<Stencil> stencils;
  for (const PaintedView& view : views) stencils.emplace_back(view, voxel);
  return stencils;
}

}  // namespace

Volume Carved(const Volume& volume, std::span<const PaintedView> views) {
  return Apply(volume, StencilsOf(views, volume.voxel()));
}

Volume Reshaped(const Volume& volume, std::span<const PaintedView> views) {
  std::vector<Stencil> stencils = StencilsOf(views, volume.voxel());
  // What is rubbed out must not be what a new part continues.
  Volume carved = Apply(volume, stencils);
  if (carved.empty()) return carved;
  const Surface surface = ExtractSurface(carved);
  for (Stencil& stencil : stencils) stencil.PlanGrowth(surface);
  return Apply(carved, stencils);
}

}  // namespace eyebake
