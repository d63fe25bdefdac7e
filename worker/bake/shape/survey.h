// Where the measured points lie on the carved shape.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_SURVEY_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_SURVEY_H_

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "worker/bake/shape/mirror.h"
#include "worker/bake/shape/pillars.h"
#include "worker/bake/shape/sight.h"

namespace eyebake {

// A pillar's lowest measured point.
struct Sighting {
  // In voxels.
  float height = std::numeric_limits<float>::infinity();
  // The z of its normal.
  float upward = 0;

  friend auto operator<=>(Sighting, Sighting) = default;
};

struct Survey {
  // One per pillar.
  std::vector<Sighting> lowest_seen;
  // The points that the carve left no voxel for.
  std::vector<Measurement> lost;
};

// With a `mirror`, a point's image counts as seen where it falls on a pillar.
Survey SurveyPillars(const Pillars& pillars, std::span<const Sight> sights,
                     float voxel, std::optional<Mirror> mirror);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_SURVEY_H_
