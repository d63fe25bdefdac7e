#include "worker/bake/shape/shape.h"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/bake/shape/carve.h"
#include "worker/bake/shape/finish.h"
#include "worker/bake/shape/pillars.h"
#include "worker/bake/shape/scraps.h"
#include "worker/bake/shape/sight.h"
#include "worker/bake/shape/survey.h"
#include "worker/bake/shape/symmetry.h"
#include "worker/bake/shape/thin_parts.h"
#include "worker/bake/shape/underside.h"
#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// The symmetry from which one side lends the other its underside and colours,
// which takes nothing away; and from which it carves the other as well. What it
// wrongly carves is put back only if the depth is exact.
constexpr float kLendingSymmetry = 0.8f;
constexpr float kCarvingSymmetry = 0.985f;
constexpr float kCertainSymmetry = 0.995f;

// This share of the measured points may be noise below the ground, which lies
// this many pixels under the rest.
constexpr float kStrayShare = 0.00015f;
constexpr float kUnderLowest = 1.0f;

Depth DepthOf(std::span<const Sight> sights, const ShapeOptions& options) {
  if (std::ranges::all_of(
          sights, [](const Sight& sight) { return sight.measured.empty(); })) {
    return Depth::kNone;
  }
  return options.depth_is_estimated ? Depth::kGuessed : Depth::kExact;
}

std::optional<Mirror> MirrorFrom(float share, const Symmetry& symmetry) {
  if (symmetry.share < share) return std::nullopt;
  return symmetry.mirror;
}

// The z at which the shape is cut flat: a turret's seat, or the ground.
std::optional<float> FindCut(std::span<const Sight> sights,
                             const ShapeOptions& options) {
  constexpr size_t kStep = 4;
  if (options.underside != Underside::kCut) return options.seat;
  std::vector<float> heights;
  for (const Sight& sight : sights) {
    for (size_t i = 0; i < sight.measured.size(); i += kStep) {
      heights.push_back(sight.measured[i].point.z);
    }
  }
  if (heights.empty()) return options.seat;
  const float ground = Quantile(heights, kStrayShare) -
                       kUnderLowest * std::max(options.voxel, 1.0f);
  return std::max(ground, options.seat.value_or(ground));
}

// From the carved hull to the finished shape.
Volume Settle(const Volume& hull, std::span<const Sight> sights,
              std::optional<Mirror> mirror, const UndersideRule& rule) {
  const Pillars pillars(hull);
  Survey survey = SurveyPillars(pillars, sights, rule.voxel, mirror);
  // Guessed depth that misses the shape is only a bad guess.
  std::erase_if(survey.lost, [&](const Measurement& lost) {
    return rule.depth != Depth::kExact ||
           (rule.cut && lost.point.z < *rule.cut + rule.voxel / 2);
  });
  std::vector<float> floors;
  std::vector<Patch> patches;
  tbb::parallel_invoke(
      [&] { floors = FindFloors(pillars, survey.lowest_seen, rule); },
      [&] { patches = PatchThinParts(sights, survey.lost, rule.voxel); });
  // Exact depth has already told which pieces are real.
  if (rule.depth != Depth::kExact && rule.underside != Underside::kKeep) {
    DropScraps(pillars, sights, rule.voxel, floors);
  }
  return Finish(hull, pillars, floors, patches);
}

}  // namespace

absl::StatusOr<Shape> BuildShape(std::span<const View> views,
                                 const ShapeOptions& options) {
  if (views.empty()) return Shape{};
  std::optional<StageTimer> timer(std::in_place, "outlines");
  const std::vector<Sight> sights = ReadSights(views, options.voxel);
  const Depth depth = DepthOf(sights, options);
  const std::optional<float> cut = FindCut(sights, options);

  timer.emplace("symmetry");
  const Symmetry symmetry = MeasureSymmetry(sights, depth != Depth::kNone);
  const auto lending = MirrorFrom(
      depth == Depth::kNone ? kCertainSymmetry : kLendingSymmetry, symmetry);
  const auto carving = MirrorFrom(
      depth == Depth::kExact ? kCarvingSymmetry : kCertainSymmetry, symmetry);

  timer.emplace("carve");
  ASSIGN_OR_RETURN(const Volume hull,
                   Carve(sights, {options.voxel, carving, cut}));

  timer.emplace("underside");
  const UndersideRule rule{.underside = options.underside,
                           .tilt = views.front().camera.tilt,
                           .voxel = options.voxel,
                           .depth = depth,
                           .cut = cut};
  return Shape{Settle(hull, sights, lending, rule), symmetry.share, lending};
}

}  // namespace eyebake
