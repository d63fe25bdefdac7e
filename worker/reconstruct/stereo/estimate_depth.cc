#include "worker/reconstruct/stereo/estimate_depth.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "common/stopwatch.h"
#include "worker/model/raster.h"
#include "worker/model/surface.h"
#include "worker/reconstruct/shape/carve.h"
#include "worker/reconstruct/shape/view_field.h"
#include "worker/reconstruct/stereo/fuse.h"
#include "worker/views/outline.h"

namespace eyebake {
namespace {

// These bound the work, whatever the art's size.
constexpr size_t kMostMatchedViews = 20;
constexpr float kMostRays = 60000;
constexpr float kMostCellsAcross = 160;

// A shorter turn tells less of depth, and after a longer one less looks alike.
constexpr double kBestTurn = 30;
constexpr double kWidestTurn = 70;

// The size of a cell, in pixels.
float ChooseCell(std::span<const View* const> views) {
  float area = 0;
  float across = 0;
  for (const View* view : views) {
    area += static_cast<float>(SolidArea(view->frame.color));
    across = std::max(across, Across(view->frame));
  }
  return std::max(
      {1.0F, std::sqrt(area / kMostRays), across / kMostCellsAcross});
}

// The view on each side that is nearest to the best turn away, if there is one.
std::vector<const DescriptorMap*> Neighbours(
    std::span<const std::optional<DescriptorMap>> all, Degrees heading) {
  std::vector<const DescriptorMap*> neighbours;
  for (const double sense : {-1, 1}) {
    const auto miss = [&](const std::optional<DescriptorMap>& other) {
      const double turn =
          sense * Turn(heading, other->camera().heading).value();
      return turn > 0 && turn <= kWidestTurn ? std::abs(turn - kBestTurn)
                                             : kWidestTurn;
    };
    const std::optional<DescriptorMap>& best =
        *std::ranges::min_element(all, {}, miss);
    if (miss(best) < kWidestTurn) neighbours.push_back(&*best);
  }
  return neighbours;
}

// The z of the lowest points that the outlines show to be on the unit. Under
// them the hull is most likely the cone that no view could carve.
float LowestOnOutlines(std::span<const View* const> views) {
  constexpr double kMistaken = 0.1;
  const Degrees tilt = views[0]->camera.tilt;
  std::vector<Outline> outlines;
  for (const View* view : views) outlines.push_back(TraceOutline(view->frame));
  std::vector<float> heights;
  for (const Tangency& touch : FindTangencies(outlines, tilt)) {
    if (const std::optional<float> w = Triangulate(touch, outlines, tilt, 0)) {
      heights.push_back(
          views[touch.first]->camera.UnitFromFrame({touch.in_first, *w}).z);
    }
  }
  return heights.empty() ? -std::numeric_limits<float>::infinity()
                         : Quantile(heights, kMistaken);
}

// One map for each view that has a neighbour.
std::vector<DepthMap> MatchAll(std::span<const View* const> views,
                               const Grid& hull) {
  std::vector<std::optional<DescriptorMap>> descriptors(views.size());
  tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
    descriptors[i].emplace(*views[i], hull.cell());
  });
  const float ground = LowestOnOutlines(views);
  std::vector<DepthMap> maps(views.size(), {views[0]->camera});
  tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
    const std::vector<const DescriptorMap*> neighbours =
        Neighbours(descriptors, views[i]->camera.heading);
    if (!neighbours.empty())
      maps[i] = Match({*views[i], *descriptors[i], neighbours}, hull, ground);
  });
  std::erase_if(maps, [](const DepthMap& map) { return map.depth.empty(); });
  return maps;
}

// The view's own depth is finer than the surface's, where the two nearly agree.
Image<float> DepthOf(const Surface& surface, const View& view, float cell) {
  constexpr float kNear = 2;
  const Frame& frame = view.frame;
  Image<float> depth =
      DrawDepth(surface, view.camera,
                {frame.color.width(), frame.color.height()}, frame.pivot);
  ForEachPixel(depth, [&](int x, int y) {
    if (!IsSolid(frame.color(x, y)) || depth(x, y) == Raster::kMiss)
      depth(x, y) = kNoDepth;
    if (!view.depth.empty() &&
        std::abs(view.depth(x, y) - depth(x, y)) < kNear * cell) {
      depth(x, y) = view.depth(x, y);
    }
  });
  return depth;
}

}  // namespace

Volume EstimateDepth(std::span<View> views) {
  std::vector<const View*> matched;
  for (size_t i = 0; i < views.size();
       i += StrideFor(views.size(), kMostMatchedViews))
    matched.push_back(&views[i]);

  const StageTimer timer("stereo");
  const float cell = ChooseCell(matched);
  const absl::StatusOr<Volume> carved =
      Carve(BuildViewFields(OutlinesOf(views), cell), {.voxel = cell});
  // The bake's own carve will fail alike, and say why.
  if (!carved.ok() || carved->empty()) return {};
  const Grid hull(*carved);
  const std::vector<DepthMap> maps = MatchAll(matched, hull);
  if (maps.empty()) return {};
  Volume votes = Fuse(hull, maps);
  const Surface surface = ExtractSurface(votes);
  if (surface.points.empty()) return {};
  tbb::parallel_for(size_t{0}, views.size(), [&](size_t i) {
    views[i].depth = DepthOf(surface, views[i], cell);
  });
  return votes;
}

}  // namespace eyebake
