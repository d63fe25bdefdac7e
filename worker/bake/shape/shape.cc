#include "worker/bake/shape/shape.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "common/status.h"
#include "common/stopwatch.h"
#include "worker/bake/shape/carve.h"
#include "worker/bake/shape/finish.h"
#include "worker/bake/shape/pillars.h"
#include "worker/bake/shape/sight.h"
#include "worker/bake/shape/symmetry.h"
#include "worker/bake/shape/thin_parts.h"
#include "worker/bake/shape/underside.h"

namespace eyebake {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

// With depth, what a mirrored view wrongly carves is measured and so put back.
// Without, it is lost, and the match must be all but perfect.
constexpr float kSymmetricWithDepth = 0.96f;
constexpr float kSymmetricWithout = 0.995f;

// A measured point looks for its pillar this many voxels further along its ray,
// and this far above and below.
constexpr float kInward = 0.7f;
constexpr float kPillarSlack = 1.0f;

// Where the measured points lie on the carved shape.
struct Survey {
  // Per pillar, in voxels.
  std::vector<float> lowest_seen;
  // The points that the carve left no voxel for.
  std::vector<glm::vec3> lost;
};

Survey SurveySight(const Sight& sight, const Pillars& pillars, float voxel,
                   bool symmetric) {
  Survey survey{std::vector<float>(pillars.size(), kInfinity)};
  const glm::vec3 inward = sight.camera.ray * kInward;
  const auto note = [&](glm::vec3 point, glm::vec3 step) {
    int pillar = pillars.Holding(point, kPillarSlack);
    if (pillar < 0) pillar = pillars.Holding(point + step, kPillarSlack);
    if (pillar < 0) pillar = pillars.Holding(point + 2.0f * step, kPillarSlack);
    if (pillar < 0) return false;
    survey.lowest_seen[pillar] = std::min(survey.lowest_seen[pillar], point.z);
    return true;
  };
  for (const glm::vec3 point : sight.measured) {
    const glm::vec3 at = point * (1 / voxel);
    if (!note(at, inward)) survey.lost.push_back(point);
    if (symmetric && sight.lacks_twin) note(Reflected(at), Reflected(inward));
  }
  return survey;
}

Survey SurveySights(std::span<const Sight> sights, const Pillars& pillars,
                    float voxel, bool symmetric) {
  std::vector<Survey> parts(sights.size());
  tbb::parallel_for(size_t{0}, sights.size(), [&](size_t i) {
    parts[i] = SurveySight(sights[i], pillars, voxel, symmetric);
  });
  Survey all{std::vector<float>(pillars.size(), kInfinity)};
  for (const Survey& part : parts) {
    std::ranges::transform(all.lowest_seen, part.lowest_seen,
                           all.lowest_seen.begin(), std::ranges::min);
    all.lost.insert(all.lost.end(), part.lost.begin(), part.lost.end());
  }
  return all;
}

bool HasMeasurements(std::span<const Sight> sights) {
  return std::ranges::any_of(
      sights, [](const Sight& sight) { return !sight.measured.empty(); });
}

// The cone is most of a wide unit's hull, and need not be carved to be cut.
std::optional<float> LowestWanted(std::span<const Sight> sights, bool measured,
                                  const ShapeOptions& options) {
  std::optional<float> lowest = options.seat;
  if (measured && options.underside == Underside::kCut) {
    float seen = kInfinity;
    for (const Sight& sight : sights) {
      for (const glm::vec3 point : sight.measured)
        seen = std::min(seen, point.z);
    }
    lowest = std::max(seen, lowest.value_or(seen));
  }
  if (lowest) *lowest -= 2 * Volume::kBand * options.voxel;
  return lowest;
}

}  // namespace

absl::StatusOr<Shape> BuildShape(std::span<const View> views,
                                 const ShapeOptions& options) {
  if (views.empty()) return Shape{};
  std::optional<StageTimer> timer(std::in_place, "outlines");
  const std::vector<Sight> sights = ReadSights(views, options.voxel);
  const bool measured = !options.depth_is_estimated && HasMeasurements(sights);

  timer.emplace("symmetry");
  Shape shape{.symmetry = MeasureSymmetry(sights)};
  shape.symmetric =
      shape.symmetry >= (measured ? kSymmetricWithDepth : kSymmetricWithout);

  timer.emplace("carve");
  ASSIGN_OR_RETURN(const Volume hull,
                   Carve(sights, {options.voxel, shape.symmetric,
                                  LowestWanted(sights, measured, options)}));

  timer.emplace("underside");
  const Pillars pillars(hull);
  Survey survey = SurveySights(sights, pillars, options.voxel, shape.symmetric);
  UndersideRule rule{options.underside, views.front().camera.tilt, measured};
  if (options.seat) {
    rule.seat = *options.seat / options.voxel;
    std::erase_if(survey.lost, [&](glm::vec3 point) {
      return point.z < *options.seat + options.voxel;
    });
  }
  const std::vector<float> floors =
      FindFloors(pillars, survey.lowest_seen, rule);

  timer.emplace("thin_parts");
  const std::vector<Patch> patches =
      PatchThinParts(sights, survey.lost, options.voxel);
  timer.emplace("finish");
  shape.volume = Finish(hull, pillars, floors, patches);
  return shape;
}

}  // namespace eyebake
