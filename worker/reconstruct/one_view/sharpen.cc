#include "worker/reconstruct/one_view/sharpen.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {
namespace {

// In voxels. A thinner sheet would fall through the grid.
constexpr float kThinnestSheet = 2.2F;

// In cells.
constexpr float kSliver = 0.8F;

// Where a pixel's ray comes nearest to the solid, or goes deepest into it.
struct Approach {
  float w = kNoDepth;
  // In pixels.
  float distance = 0;
};

Approach Trace(const View& view, const SiteGrid& grid, const Field& distances,
               glm::vec2 pixel) {
  const glm::vec3 start =
      grid.GridFromUnit(view.camera.UnitFromFrame({pixel, 0}));
  const glm::vec3 ray = grid.GridDirection(view.camera.Ray());
  const float reach = std::sqrt(1.0F * grid.radius() * grid.radius() +
                                grid.height() * grid.height());
  const float nearest = -glm::dot(start, ray);
  Approach best{.distance = -ViewField::kNowhere};
  for (int step = -2 * reach; step < 2 * reach && best.distance > -1; ++step) {
    float along = nearest + step / 2.0F;
    // A ray ends at the ground.
    const bool is_last = start.z + ray.z * along <= 0 && ray.z < 0;
    if (is_last) along = -start.z / ray.z;
    const glm::vec3 point = start + ray * along;
    if (point.z < grid.height() &&
        glm::length(glm::vec2(point)) < grid.radius()) {
      const float distance = distances.Sample(point);
      if (distance < best.distance) best = {along * grid.cell(), distance};
    }
    if (is_last) break;
  }
  best.distance *= grid.cell();
  return best;
}

// A ray that is nearly level with the solid's far edge would draw it out into a
// fin, so each grows only near its own point.
Image<Approach> TraceAll(const View& view, const SiteGrid& grid,
                         const Field& distances, float most_growth) {
  const Image<Rgba>& color = view.frame.color;
  Image<Approach> approaches(color.width(), color.height());
  tbb::parallel_for(0, color.height(), [&](int y) {
    for (int x = 0; x < color.width(); ++x) {
      bool is_near = false;
      ForEachAround(color, x, y, 1,
                    [&](int u, int v) { is_near |= color(u, v).a > 0; });
      if (!is_near) continue;
      const Approach approach =
          Trace(view, grid, distances, FromPivot(x, y, view.frame.pivot));
      if (approach.distance < most_growth * grid.cell())
        approaches(x, y) = approach;
    }
  });
  return approaches;
}

// Whether a place in the frame is surely more than `margin` past the outline.
bool IsWellOutside(const ViewField& field, glm::vec2 place, float margin) {
  // From a pixel's centre to its corner.
  constexpr float kHalfDiagonal = 0.75F;
  const glm::ivec2 pixel = place + field.pivot;
  return !field.outline.Contains(pixel.x, pixel.y) ||
         field.outline(pixel.x, pixel.y) > margin + kHalfDiagonal;
}

// Takes every `stride`th distance, and the others only where the surface is
// near.
void FillNearSurface(std::span<float> column, int stride, auto distance_at) {
  column[0] = distance_at(0);
  for (int from = 0; from + 1 < std::ssize(column); from += stride) {
    const int to = std::min<int>(from + stride, column.size() - 1);
    column[to] = distance_at(to);
    const bool is_far = std::min(column[from], column[to]) >= Volume::kBand ||
                        std::max(column[from], column[to]) <= -Volume::kBand;
    for (int z = from + 1; z < to; ++z)
      column[z] = is_far ? column[from] : distance_at(z);
  }
}

}  // namespace

Volume Sharpen(const View& view, const SiteGrid& grid, const Distance& solid,
               float most_growth, float voxel) {
  const Field distances = Sampled(grid, solid);
  const ViewField field = BuildViewFields({&view, 1}, voxel)[0];
  const Image<Approach> approaches =
      TraceAll(view, grid, distances, most_growth);
  const glm::vec3 origin = grid.UnitFromGrid(glm::vec3(0));
  const float cell = grid.cell();
  const float thinnest = kThinnestSheet * voxel;
  const auto distance_at = [&](glm::vec3 point) {
    const glm::vec3 seen = view.camera.FrameFromUnit(point);
    // Most of the grid lies beside the picture.
    if (IsWellOutside(field, seen, Volume::kBand * voxel))
      return Volume::kBand * voxel;
    const glm::ivec2 pixel =
        glm::clamp(glm::vec2(seen) + view.frame.pivot, glm::vec2(0),
                   glm::vec2(approaches.width(), approaches.height()) - 1.0F);
    const glm::vec3 place = grid.GridFromUnit(point);
    float inside = distances[FloorToInt(place)] * cell;
    if (std::abs(inside) < 1.5F * cell + Volume::kBand * voxel)
      inside = solid(place) * cell;
    const Approach& approach = approaches(pixel.x, pixel.y);
    const float measured =
        view.depth.empty() ? kNoDepth : view.depth(pixel.x, pixel.y);
    if (!std::isnan(measured)) {
      inside = std::min(inside, seen.z - measured - thinnest);
    } else if (!std::isnan(approach.w)) {
      // A sliver along a straight edge is not worth a ragged one.
      const float growth = approach.distance > kSliver * cell
                               ? approach.distance + thinnest / 3
                               : 0;
      inside = std::min(
          inside, std::max(inside - growth, std::abs(seen.z - approach.w) -
                                                2 * cell - thinnest));
    }
    if (inside > Volume::kBand * voxel) return inside;
    // Half a voxel under it, so that what lies flat on the ground has an
    // inside.
    return std::max(
        {field.Clearance(point), inside, origin.z - voxel * 0.6F - point.z});
  };
  const glm::vec3 reach =
      glm::vec3(grid.radius(), grid.radius(), grid.height()) * cell;
  const glm::ivec3 low = glm::floor(
      (origin - glm::vec3(reach.x, reach.y, voxel)) / voxel - Volume::kBand);
  const glm::ivec3 high = glm::ceil((origin + reach) / voxel + Volume::kBand);
  // Large art has no part so thin that these steps would miss it.
  const int stride = std::clamp(static_cast<int>(cell / (3 * voxel)), 1, 6);
  return Volume::FromColumns(
      voxel, low, high, [&](int x, int y, std::span<float> column) {
        FillNearSurface(column, stride, [&](int z) {
          const glm::vec3 point = (glm::vec3(x, y, low.z + z) + 0.5F) * voxel;
          return distance_at(point) / voxel;
        });
      });
}

}  // namespace eyebake
