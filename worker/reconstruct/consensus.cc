#include "worker/reconstruct/consensus.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "common/stopwatch.h"
#include "worker/model/pixels.h"
#include "worker/model/raster.h"
#include "worker/model/surface.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {
namespace {

constexpr size_t kMostVoters = 24;
// From the axis to the grid's top.
constexpr float kMostVoxels = 48;
// Turns that are drawn by hand overlap their consensus by more than this, and
// frames that change shape or always face the camera by less.
constexpr float kLeastIou = 0.78F;

// How far the frames reach from their pivots.
float Reach(std::span<const View> views) {
  float reach = 0;
  for (const View& view : views) {
    const Frame& frame = view.frame;
    const glm::vec2 size(frame.color.width(), frame.color.height());
    const glm::vec2 far = glm::max(frame.pivot, size - frame.pivot);
    reach = std::max({reach, far.x, far.y});
  }
  return reach;
}

// What is inside all outlines but `outvoted` of them, within `corner` of the
// origin.
Surface LenientHull(std::span<const ViewField> fields, size_t outvoted,
                    glm::vec3 corner, float voxel) {
  const float far = Volume::kBand * voxel;
  const size_t stride = StrideFor(fields.size(), kMostVoters);
  const auto distance = [&](glm::vec3 point) {
    std::array<float, kMostVoters> clearances;
    size_t count = 0;
    size_t against = 0;
    for (size_t i = 0; i < fields.size(); i += stride) {
      const float clearance = fields[i].OutlineClearance(point);
      if (clearance >= far && ++against > outvoted) return far;
      clearances[count++] = clearance;
    }
    const std::span<float> cast(clearances.data(), count);
    std::ranges::nth_element(cast, cast.begin() + outvoted, std::greater());
    return clearances[outvoted];
  };
  return ExtractSurface(Volume::FromDistance(voxel, -corner, corner, distance));
}

// Of the hulls that outvote up to a third of the views, the one that fits best.
std::optional<Surface> FindConsensus(std::span<const View> views, float reach) {
  const float height = reach / std::max<float>(Cos(views[0].camera.tilt), 0.3F);
  const float voxel = std::max(height / kMostVoxels, 1.0F);
  const std::vector<ViewField> fields = BuildViewFields(views, voxel);
  const size_t voters =
      StrideFor(views.size(), StrideFor(views.size(), kMostVoters));
  const size_t step = std::max<size_t>(voters / 8, 1);
  Surface best;
  float best_iou = 0;
  for (size_t outvoted = 0; 3 * outvoted <= voters; outvoted += step) {
    Surface surface =
        LenientHull(fields, outvoted, {reach, reach, height}, voxel);
    const float iou = MeasureFit(surface, views).iou;
    if (iou < best_iou) break;
    best = std::move(surface);
    best_iou = iou;
  }
  if (best_iou < kLeastIou) return std::nullopt;
  return best;
}

// Each pixel's nearest solid one, by a flood from them all.
Image<glm::ivec2> NearestSolid(const Image<Rgba>& color) {
  Image<glm::ivec2> nearest(color.width(), color.height(), glm::ivec2(-1));
  std::vector<glm::ivec2> queue;
  ForEachPixel(color, [&](int x, int y) {
    if (IsSolid(color(x, y))) queue.push_back(nearest(x, y) = {x, y});
  });
  for (size_t next = 0; next < queue.size(); ++next) {
    const glm::ivec2 from = queue[next];
    for (const glm::ivec2 step : kSideSteps) {
      const glm::ivec2 to = from + step;
      if (!color.Contains(to.x, to.y) || nearest(to.x, to.y).x >= 0) continue;
      nearest(to.x, to.y) = nearest(from.x, from.y);
      queue.push_back(to);
    }
  }
  return nearest;
}

View Grown(View view, const Surface& surface, int margin) {
  Frame& frame = view.frame;
  const Rect wider{-margin, -margin, frame.color.width() + 2 * margin,
                   frame.color.height() + 2 * margin};
  ForEachLayer(frame, [&](auto& layer) {
    if (!layer.empty()) layer = layer.Crop(wider);
  });
  frame.pivot += glm::vec2(static_cast<float>(margin));
  const Image<float> covered =
      DrawDepth(surface, view.camera, {wider.width, wider.height}, frame.pivot);
  const Image<glm::ivec2> nearest = NearestSolid(frame.color);
  ForEachPixel(covered, [&](int x, int y) {
    if (covered(x, y) == Raster::kMiss) return;
    const glm::ivec2 from = nearest(x, y);
    ForEachLayer(frame, [&](auto& layer) {
      if (!layer.empty()) layer(x, y) = layer(from.x, from.y);
    });
    // A soft edge that now lies inside would carve a groove.
    if (from != glm::ivec2(x, y)) frame.color(x, y).a = 255;
  });
  frame = Trimmed(frame);
  return view;
}

}  // namespace

std::optional<std::vector<View>> GrowToConsensus(std::span<const View> views) {
  const StageTimer timer("carve");
  const float reach = Reach(views);
  const std::optional<Surface> consensus = FindConsensus(views, reach);
  if (!consensus) return std::nullopt;
  std::vector<View> grown;
  for (const View& view : views) {
    grown.push_back(Grown(view, *consensus, static_cast<int>(reach / 3) + 2));
  }
  return grown;
}

}  // namespace eyebake
