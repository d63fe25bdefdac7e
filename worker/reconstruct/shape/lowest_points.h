// Where the measured points lie on the carved shape.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_LOWEST_POINTS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_LOWEST_POINTS_H_

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "worker/model/mirror.h"
#include "worker/reconstruct/shape/dexels.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {

// A dexel's lowest measured point.
struct LowPoint {
  // In voxels.
  float height = std::numeric_limits<float>::infinity();
  // The z of its normal.
  float upward = 0;

  friend auto operator<=>(LowPoint, LowPoint) = default;
};

struct LowestPoints {
  // One per dexel.
  std::vector<LowPoint> lowest_seen;
  // The points that the carve left no voxel for.
  std::vector<Measurement> lost;
};

// With a `mirror`, a point's image counts as seen where it falls on a dexel.
LowestPoints FindLowestPoints(const Dexels& dexels,
                              std::span<const ViewField> fields, float voxel,
                              std::optional<Mirror> mirror);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_LOWEST_POINTS_H_
