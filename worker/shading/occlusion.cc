#include "worker/shading/occlusion.h"

#include <algorithm>
#include <cmath>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Crevices are about a twentieth of a unit across.
constexpr float kCellsAcross = 60;
constexpr int kMarginCells = 4;

}  // namespace

AmbientOcclusion::AmbientOcclusion(const Volume& volume) {
  const glm::ivec3 voxels = glm::max(volume.high() - volume.low(), 1);
  const int step = std::max(
      1, static_cast<int>(std::lround(std::max({voxels.x, voxels.y, voxels.z}) /
                                      kCellsAcross)));
  const glm::ivec3 corner = volume.low() - kMarginCells * step;
  cell_ = volume.voxel() * static_cast<float>(step);
  low_ = glm::vec3(corner) * volume.voxel();
  size_ = voxels / step + 2 * kMarginCells + 1;
  density_.resize(Index({0, size_.y, 0}));
  const float per_voxel = 1 / static_cast<float>(step);
  std::vector<Volume::Span> spans;
  for (int y = volume.low().y; y < volume.high().y; ++y) {
    for (int x = volume.low().x; x < volume.high().x; ++x) {
      spans.clear();
      volume.AppendSpans(x, y, spans);
      for (const Volume::Span& span : spans) {
        const glm::vec2 ends =
            (glm::vec2(span.bottom, span.top) - static_cast<float>(corner.z)) *
            per_voxel;
        for (int z = FloorToInt(ends.x); z < ends.y; ++z) {
          Cell({(x - corner.x) / step, (y - corner.y) / step, z}) +=
              (std::min<float>(ends.y, z + 1) - std::max<float>(ends.x, z)) *
              per_voxel * per_voxel;
        }
      }
    }
  }
  for (int axis = 0; axis < 3; ++axis) Blur(axis);
}

// The margin is empty, so nothing runs over from one line to the next.
void AmbientOcclusion::Blur(int axis) {
  glm::ivec3 step(0);
  step[axis] = 1;
  const size_t stride = Index(step);
  const std::vector<float> sharp = density_;
  for (size_t i = stride; i + stride < sharp.size(); ++i)
    density_[i] = (sharp[i - stride] + sharp[i] + sharp[i + stride]) / 3;
}

float AmbientOcclusion::At(glm::vec3 point, glm::vec3 normal) const {
  // From so many cells above it, the blur barely reaches a flat surface.
  constexpr float kHeight = 1.75F;
  // So much is solid where a wall stands right beside the point.
  constexpr float kMostSolid = 0.35F;
  const glm::vec3 at =
      glm::clamp((point - low_) / cell_ + normal * kHeight - 0.5F, glm::vec3(0),
                 glm::vec3(size_) - 1.001F);
  const glm::ivec3 cell = at;
  const glm::vec3 share = at - glm::vec3(cell);
  const auto column = [&](int x, int y) {
    const float* pair = &density_[Index(cell + glm::ivec3(x, y, 0))];
    return glm::mix(pair[0], pair[1], share.z);
  };
  const float solid =
      glm::mix(glm::mix(column(0, 0), column(1, 0), share.x),
               glm::mix(column(0, 1), column(1, 1), share.x), share.y);
  return std::min(solid / kMostSolid, 1.0F);
}

ShadowMap::ShadowMap(const Surface& surface, const Lamp& lamp, Degrees heading)
    : camera_(lamp.CameraAt(heading)) {
  if (lamp.shadow > 0) Rasterize(surface, {}, camera_, 1, {0, 0}, raster_);
}

Incidence ShadowMap::At(glm::vec3 point, glm::vec3 normal) const {
  // In pixels. They keep a surface from shading itself.
  constexpr float kLift = 0.75F;
  constexpr float kBias = 1;
  Incidence incidence{normal.z,
                      std::max(-glm::dot(normal, camera_.Ray()), 0.0F)};
  const glm::vec3 seen = camera_.FrameFromUnit(point + normal * kLift);
  const glm::vec2 at = glm::vec2(seen) + raster_.pivot - 0.5F;
  const bool is_on_map = at.x >= 0 && at.y >= 0 && at.x < raster_.size.x - 1 &&
                         at.y < raster_.size.y - 1;
  if (incidence.facing == 0 || !is_on_map) return incidence;
  const glm::ivec2 pixel = at;
  const glm::vec2 share = at - glm::vec2(pixel);
  const auto behind = [&](int x, int y) -> float {
    return seen.z >
           raster_.depths[raster_.Index(pixel.x + x, pixel.y + y)] + kBias;
  };
  incidence.shadowed =
      glm::mix(glm::mix(behind(0, 0), behind(1, 0), share.x),
               glm::mix(behind(0, 1), behind(1, 1), share.x), share.y);
  return incidence;
}

}  // namespace eyebake
