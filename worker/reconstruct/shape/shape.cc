#include "worker/reconstruct/shape/shape.h"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/carve.h"
#include "worker/reconstruct/shape/dexels.h"
#include "worker/reconstruct/shape/finish.h"
#include "worker/reconstruct/shape/floaters.h"
#include "worker/reconstruct/shape/symmetry.h"
#include "worker/reconstruct/shape/thin_parts.h"
#include "worker/reconstruct/shape/underside.h"
#include "worker/reconstruct/shape/view_field.h"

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

Depth DepthOf(std::span<const ViewField> fields, const ShapeOptions& options) {
  if (std::ranges::all_of(fields, [](const ViewField& field) {
        return field.measured.empty();
      })) {
    return Depth::kNone;
  }
  return options.depth_is_estimated ? Depth::kGuessed : Depth::kExact;
}

// The z at which the shape is cut flat: a turret's seat, or the ground.
std::optional<float> FindCut(std::span<const ViewField> fields,
                             const ShapeOptions& options) {
  constexpr size_t kStep = 4;
  if (options.underside != Underside::kCut) return options.seat;
  std::vector<float> heights;
  for (const ViewField& field : fields) {
    for (size_t i = 0; i < field.measured.size(); i += kStep) {
      heights.push_back(field.measured[i].point.z);
    }
  }
  if (heights.empty()) return options.seat;
  const float ground = Quantile(heights, kStrayShare) -
                       kUnderLowest * std::max(options.voxel, 1.0f);
  return std::max(ground, options.seat.value_or(ground));
}

// From the carved hull to the finished shape.
Volume Settle(const Volume& hull, std::span<const ViewField> fields,
              std::optional<Mirror> mirror, const UndersideRule& rule) {
  const Dexels dexels(hull);
  LowestPoints points = FindLowestPoints(dexels, fields, rule.voxel, mirror);
  // Guessed depth that misses the shape is only a bad guess.
  std::erase_if(points.lost, [&](const Measurement& lost) {
    return rule.depth != Depth::kExact ||
           (rule.cut && lost.point.z < *rule.cut + rule.voxel / 2);
  });
  std::vector<float> floors;
  std::vector<Patch> patches;
  tbb::parallel_invoke(
      [&] { floors = FindFloors(dexels, points.lowest_seen, rule); },
      [&] { patches = PatchThinParts(fields, points.lost, rule.voxel); });
  // Exact depth has already told which pieces are real.
  if (rule.depth != Depth::kExact && rule.underside != Underside::kKeep) {
    DropFloaters(dexels, fields, rule.voxel, floors);
  }
  return Finish(hull, dexels, floors, patches);
}

}  // namespace

absl::StatusOr<Shape> BuildShape(std::span<const View> views,
                                 const ShapeOptions& options) {
  if (views.empty()) return Shape{};
  std::optional<StageTimer> timer(std::in_place, "outlines");
  const std::vector<ViewField> fields = BuildViewFields(views, options.voxel);
  const Depth depth = DepthOf(fields, options);
  const std::optional<float> cut = FindCut(fields, options);

  timer.emplace("symmetry");
  const Symmetry symmetry = MeasureSymmetry(fields, depth != Depth::kNone);
  const auto mirror_from = [&](float share) {
    return symmetry.share < share ? std::nullopt
                                  : std::optional(symmetry.mirror);
  };
  const auto lending =
      mirror_from(depth == Depth::kNone ? kCertainSymmetry : kLendingSymmetry);
  const auto carving =
      mirror_from(depth == Depth::kExact ? kCarvingSymmetry : kCertainSymmetry);

  timer.emplace("carve");
  ASSIGN_OR_RETURN(const Volume hull,
                   Carve(fields, {options.voxel, carving, cut}));

  timer.emplace("underside");
  const UndersideRule rule{.underside = options.underside,
                           .tilt = views.front().camera.tilt,
                           .voxel = options.voxel,
                           .depth = depth,
                           .cut = cut};
  return Shape{Settle(hull, fields, lending, rule), symmetry.share, lending};
}

}  // namespace eyebake
