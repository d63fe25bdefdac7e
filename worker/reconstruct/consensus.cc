#include "worker/reconstruct/consensus.h"

#include <algorithm>
#include <utility>

#include "common/stopwatch.h"
#include "worker/model/nearest.h"
#include "worker/model/pixels.h"
#include "worker/model/raster.h"
#include "worker/model/surface.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {
namespace {

// From the axis to the grid's top.
constexpr float kMostVoxels = 48;
// Turns that are drawn by hand overlap their consensus by more than this, and
// frames that change shape or always face the camera by less.
constexpr float kLeastIou = 0.75F;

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

// The hull, within `corner` of the origin, if a view that no other bears out is
// overruled by up to `slack` pixels. To overrule it wholly would lose the many
// cuts that only one view can make.
Surface LenientHull(std::span<const ViewField> fields, float slack,
                    glm::vec3 corner, float voxel) {
  const float far = Volume::kBand * voxel;
  const auto distance = [&](glm::vec3 point) {
    TwoLargest largest;
    for (const ViewField& field : fields) {
      largest.Add(field.OutlineClearance(point));
      if (largest.second >= far) break;
    }
    return std::max(largest.second, largest.first - slack);
  };
  return ExtractSurface(Volume::FromDistance(voxel, -corner, corner, distance));
}

// Outlines seen from above leave a hull too fat, so the slack grows only while
// that gives clearly more of the art back.
std::optional<Surface> FindConsensus(std::span<const View> views, float reach) {
  constexpr int kMostSteps = 4;
  constexpr float kStepShare = 0.03F;
  constexpr float kLeastGain = 0.015F;
  const float height = reach / std::max<float>(Cos(views[0].camera.tilt), 0.3F);
  const float voxel = std::max(height / kMostVoxels, 1.0F);
  const float step = kStepShare * reach;
  const std::vector<ViewField> fields =
      BuildViewFields(views, voxel + kMostSteps * step / Volume::kBand);
  Surface best;
  float best_iou = -1;
  for (int steps = 0; steps <= kMostSteps; ++steps) {
    Surface surface =
        LenientHull(fields, steps * step, {reach, reach, height}, voxel);
    const float iou = MeasureFit(surface, views).iou;
    if (iou < best_iou + kLeastGain) break;
    best = std::move(surface);
    best_iou = iou;
  }
  if (best_iou < kLeastIou) return std::nullopt;
  return best;
}

View Grown(View view, const Surface& surface, int margin) {
  Frame& frame = view.frame;
  const Rect wider{-margin, -margin, frame.color.width() + 2 * margin,
                   frame.color.height() + 2 * margin};
  CropLayers(wider, frame);
  frame.pivot += glm::vec2(static_cast<float>(margin));
  const Image<float> covered =
      DrawDepth(surface, view.camera, {wider.width, wider.height}, frame.pivot);
  const Image<glm::ivec2> nearest = NearestSet(MapPixels(
      frame.color, [](Rgba pixel) -> uint8_t { return IsSolid(pixel); }));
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
