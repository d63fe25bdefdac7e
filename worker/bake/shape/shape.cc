#include "worker/bake/shape/shape.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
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
#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// Guessed depth leaves crumbs of up to this many cubic pixels.
constexpr float kLargestCrumb = 24;
constexpr float kStrayShare = 0.00015f;
constexpr float kUnderLowest = 1.0f;

// With depth, what a mirrored view wrongly carves is measured and so put back.
// Without, it is lost, and the match must be all but perfect.
constexpr float kSymmetricWithDepth = 0.985f;
constexpr float kNearlySymmetric = 0.8f;
constexpr float kSymmetricWithout = 0.995f;

// A measured point looks for its pillar this many voxels further along its ray,
// and this far above and below.

constexpr float kInward = 1.2f;

constexpr float kPillarSlack = 1.0f;

// Where the measured points lie on the carved shape.
struct Survey {
  // Per pillar, in voxels.
  std::vector<Sighting> lowest_seen;
  // The points that the carve left no voxel for.
  std::vector<Measurement> lost;
};

Survey SurveySight(const Sight& sight, const Pillars& pillars, float voxel,
                   std::optional<Mirror> mirror) {
  Survey survey{std::vector<Sighting>(pillars.size())};
  const auto note = [&](glm::vec3 point, glm::vec3 normal) {
    int pillar = pillars.Holding(point, kPillarSlack);
    if (pillar < 0)
      pillar = pillars.Holding(point - normal * kInward, kPillarSlack);
    if (pillar < 0) return false;
    survey.lowest_seen[pillar] =
        std::min(survey.lowest_seen[pillar], {point.z, normal.z});
    return true;
  };
  for (const auto& [point, normal] : sight.measured) {
    const glm::vec3 at = point * (1 / voxel);
    if (!note(at, normal)) survey.lost.push_back({point, normal});
    if (mirror && sight.lacks_twin)
      note(mirror->Point(point) * (1 / voxel), Mirror::Direction(normal));
  }
  return survey;
}

Survey SurveySights(std::span<const Sight> sights, const Pillars& pillars,
                    float voxel, std::optional<Mirror> mirror) {
  std::vector<Survey> parts(sights.size());
  tbb::parallel_for(size_t{0}, sights.size(), [&](size_t i) {
    parts[i] = SurveySight(sights[i], pillars, voxel, mirror);
  });
  Survey all{std::vector<Sighting>(pillars.size())};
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

// The z at which the shape is cut flat: a turret's seat, or the ground. That is
// just under the lowest measured points, but for a few that may be noise.
std::optional<float> FindCut(std::span<const Sight> sights,
                             const ShapeOptions& options) {
  constexpr size_t kStep = 4;
  if (options.underside != Underside::kCut) return options.seat;
  std::vector<float> heights;
  for (const Sight& sight : sights) {
    for (size_t i = 0; i < sight.measured.size(); i += kStep)
      heights.push_back(sight.measured[i].point.z);
  }
  if (heights.empty()) return options.seat;
  const float ground = Quantile(heights, kStrayShare) -
                       kUnderLowest * std::max(options.voxel, 1.0f);
  return std::max(ground, options.seat.value_or(ground));
}

}  // namespace

absl::StatusOr<Shape> BuildShape(std::span<const View> views,
                                 const ShapeOptions& options) {
  if (views.empty()) return Shape{};
  std::optional<StageTimer> timer(std::in_place, "outlines");
  const std::vector<Sight> sights = ReadSights(views, options.voxel);
  const bool measured = HasMeasurements(sights);
  const bool exact = measured && !options.depth_is_estimated;

  timer.emplace("symmetry");
  const Symmetry symmetry = MeasureSymmetry(sights, measured);
  const auto mirror_from = [&](float share) {
    return symmetry.share >= share ? std::optional(symmetry.mirror)
                                   : std::nullopt;
  };
  Shape shape{
      .symmetry = symmetry.share,
      .mirror = mirror_from(measured ? kNearlySymmetric : kSymmetricWithout)};

  timer.emplace("carve");
  const std::optional<float> cut = FindCut(sights, options);
  ASSIGN_OR_RETURN(const Volume hull,
                   Carve(sights, {options.voxel,
                                  mirror_from(exact ? kSymmetricWithDepth
                                                    : kSymmetricWithout),
                                  cut}));

  timer.emplace("underside");
  const Pillars pillars(hull);
  Survey survey = SurveySights(sights, pillars, options.voxel, shape.mirror);
  UndersideRule rule{options.underside,
                     views.front().camera.tilt,
                     options.voxel,
                     measured,
                     cut,
                     exact ? 0 : kLargestCrumb};
  if (cut) {
    std::erase_if(survey.lost, [&](const Measurement& lost) {
      return lost.point.z < *cut + options.voxel / 2;
    });
  }
  const std::vector<float> floors =
      FindFloors(pillars, survey.lowest_seen, rule);

  timer.emplace("thin_parts");
  // Guessed depth that misses the shape is only a bad guess.
  if (!exact) survey.lost.clear();
  const std::vector<Patch> patches =
      PatchThinParts(sights, survey.lost, options.voxel);
  timer.emplace("finish");
  shape.volume = Finish(hull, pillars, floors, patches);
  return shape;
}

}  // namespace eyebake
