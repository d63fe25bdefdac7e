#include "worker/bake/shape/survey.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>

namespace eyebake {
namespace {

// A point looks for its pillar this far above and below, and then this far
// under the surface: in voxels, or in pixels where those are larger.
constexpr float kSlack = 1.0f;
constexpr float kInward = 1.2f;
// Surface that faces further up is seen from both sides, and needs no mirror.
constexpr float kRoof = 0.7f;

// Whether the point lies on a pillar.
[[gnu::always_inline]] inline bool Note(const Pillars& pillars,
                                        const Measurement& measurement,
                                        float voxel,
                                        std::span<Sighting> lowest_seen) {
  const float per_voxel = 1 / voxel;
  const float grain = std::max(per_voxel, 1.0f);
  const glm::vec3 at = measurement.point * per_voxel;
  int pillar = pillars.Holding(at, kSlack * grain);
  if (pillar < 0) {
    pillar = pillars.Holding(at - measurement.normal * (kInward * grain),
                             kSlack * grain);
  }
  if (pillar < 0) return false;
  const Sighting sighting{at.z, measurement.normal.z};
  if (sighting < lowest_seen[pillar]) lowest_seen[pillar] = sighting;
  return true;
}

}  // namespace

Survey SurveyPillars(const Pillars& pillars, std::span<const Sight> sights,
                     float voxel, std::optional<Mirror> mirror) {
  Survey survey{std::vector<Sighting>(pillars.size())};
  // A minimum does not depend on which thread saw what.
  tbb::enumerable_thread_specific<std::vector<Sighting>> lowest(
      survey.lowest_seen);
  std::vector<std::vector<Measurement>> lost(sights.size());
  tbb::parallel_for(size_t{0}, sights.size(), [&](size_t i) {
    const std::span<Sighting> seen = lowest.local();
    for (const Measurement& measurement : sights[i].measured) {
      if (!Note(pillars, measurement, voxel, seen))
        lost[i].push_back(measurement);
      if (!mirror || !sights[i].lacks_twin || measurement.normal.z > kRoof)
        continue;
      Note(pillars,
           {mirror->Point(measurement.point),
            Mirror::Direction(measurement.normal)},
           voxel, seen);
    }
  });
  for (const std::vector<Sighting>& part : lowest) {
    std::ranges::transform(survey.lowest_seen, part, survey.lowest_seen.begin(),
                           std::ranges::min);
  }
  for (const std::vector<Measurement>& part : lost) {
    survey.lost.insert(survey.lost.end(), part.begin(), part.end());
  }
  return survey;
}

}  // namespace eyebake
