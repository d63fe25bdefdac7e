#include "worker/reconstruct/relief/voxelize.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Thinner than this many voxels, a slanting sheet would fall through the grid.
constexpr float kThinnest = 2;

// What one pixel's ray passes through, in w.
struct Ray {
  float front = kNoDepth;
  float back = kNoDepth;
  float hidden = kNoDepth;
  // The distance that its coverage stands for, in voxels.
  float outline = Volume::kBand;
};

Image<Ray> TraceRays(const Relief& relief, const Image<uint8_t>& coverage,
                     float voxel) {
  const View& view = relief.view;
  const float thinnest = kThinnest * voxel;
  // With a clear pixel all round.
  Image<Ray> rays(coverage.width() + 2, coverage.height() + 2);
  ForEachPixel(coverage, [&](int x, int y) {
    if (coverage(x, y) == 0) return;
    const float front = view.depth(x, y);
    // Reaching the neighbours' fronts closes steep surfaces.
    float back = std::max(relief.back(x, y), front + thinnest);
    ForEachAround(coverage, x, y, 1, [&](int u, int v) {
      if (Joined(view.depth(u, v), front))
        back = std::max(back, view.depth(u, v));
    });
    // At the ground it thickens toward the camera.
    const float sunk =
        relief.ground -
        view.camera.UnitFromFrame({FromPivot(x, y, view.frame.pivot), back}).z;
    if (sunk > 0) back = std::max(back + sunk / view.camera.Ray().z, front);
    rays(x + 1, y + 1) = {std::min(front, back - thinnest), back,
                          relief.hidden(x, y),
                          (1 - coverage(x, y) / 127.5F) * Volume::kBand};
  });
  return rays;
}

// In voxels, from the point at `w` on the ray.
float Distance(const Ray& ray, float w, float voxel) {
  if (ray.outline >= Volume::kBand) return Volume::kBand;
  float along = std::max(ray.front - w, w - ray.back) / voxel;
  // A comparison with NaN is false.
  const float to_hidden = std::abs(w - ray.hidden) / voxel - kThinnest / 2;
  if (to_hidden < along) along = to_hidden;
  return std::min(std::max(along, ray.outline), Volume::kBand);
}

// The voxels of one x lie on the same two columns of pixels. `slice` has a row
// for each y, and a column for each z from `low`.
void FillSlice(const Image<Ray>& rays, const View& view, glm::ivec3 low,
               float voxel, Image<Volume::Level>& slice) {
  const auto place = [&](int y, int z) {
    return view.camera.FrameFromUnit(
               (glm::vec3(low + glm::ivec3(0, y, z)) + 0.5F) * voxel) +
           glm::vec3(view.frame.pivot + 0.5F, 0);
  };
  const glm::vec3 up = view.camera.FrameDirection({0, 0, voxel});
  const int x = FloorToInt(place(0, 0).x);
  const float across = place(0, 0).x - x;
  if (x < 0 || x + 1 >= rays.width()) return;
  // No voxel outside these rows and depths is near the solid.
  glm::vec2 least(std::numeric_limits<float>::max());
  glm::vec2 most = -least;
  for (int i = 0; i < 2 * rays.height(); ++i) {
    const Ray& ray = rays(x + i % 2, i / 2);
    if (ray.outline >= Volume::kBand) continue;
    least = glm::min(least, {i / 2 - 1, ray.front - Volume::kBand * voxel});
    most = glm::max(most, {i / 2 + 1, std::max(ray.back, ray.hidden) +
                                          2 * Volume::kBand * voxel});
  }
  for (int y = 0; y < slice.height() && least.x < most.x; ++y) {
    const glm::vec3 foot = place(y, 0);
    // Climbing brings a voxel both higher in the frame and nearer.
    const glm::vec2 step = glm::min(glm::vec2(up.y, up.z), -1e-3F);
    const glm::vec2 from = (most - glm::vec2(foot.y, foot.z)) / step;
    const glm::vec2 to = (least - glm::vec2(foot.y, foot.z)) / step;
    const int end = static_cast<int>(
        std::clamp<float>(std::min(to.x, to.y) + 1, 0, slice.width()));
    for (int z = static_cast<int>(
             std::clamp<float>(std::max(from.x, from.y), 0, end));
         z < end; ++z) {
      const glm::vec3 at = foot + up * static_cast<float>(z);
      const int row = FloorToInt(at.y);
      if (row < 0 || row + 1 >= rays.height()) continue;
      // Blending distances, not depths, hangs no skirt from a step in depth.
      const auto along_row = [&](int v) {
        const float left = Distance(rays(x, v), at.z, voxel);
        return across == 0
                   ? left
                   : glm::mix(left, Distance(rays(x + 1, v), at.z, voxel),
                              across);
      };
      slice(z, y) = Volume::LevelOf(
          glm::mix(along_row(row), along_row(row + 1), at.y - row));
    }
  }
}

}  // namespace

Volume Voxelize(const Relief& relief, const Image<uint8_t>& coverage,
                float voxel) {
  const View& view = relief.view;
  const Image<Ray> rays = TraceRays(relief, coverage, voxel);
  glm::vec3 least(std::numeric_limits<float>::max());
  glm::vec3 most = -least;
  ForEachPixel(rays, [&](int x, int y) {
    for (const float w :
         {rays(x, y).front, rays(x, y).back, rays(x, y).hidden}) {
      if (std::isnan(w)) continue;
      const glm::vec3 point = view.camera.UnitFromFrame(
          {FromPivot(x - 1, y - 1, view.frame.pivot), w});
      least = glm::min(least, point);
      most = glm::max(most, point);
    }
  });
  if (least.x > most.x) return {};
  const glm::ivec3 low = glm::floor(least / voxel - Volume::kBand - 1.0F);
  const glm::ivec3 size =
      glm::ivec3(glm::ceil(most / voxel + Volume::kBand + 1.0F)) - low;
  std::vector<Volume::Row> rows(size.y);
  for (int x = 0; x < size.x; ++x) {
    Image<Volume::Level> slice(size.z, size.y, Volume::kOutside);
    FillSlice(rays, view, {low.x + x, low.y, low.z}, voxel, slice);
    for (int y = 0; y < size.y; ++y) rows[y].Append(low.z, slice.row(y));
  }
  return {voxel, low, std::move(rows)};
}

}  // namespace eyebake
