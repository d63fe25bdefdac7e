// From a pose's views to its finished shape.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_SHAPE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_SHAPE_H_

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "common/settings.h"
#include "common/unit_spec.h"
#include "worker/model/calibration.h"
#include "worker/model/model.h"
#include "worker/model/view.h"
#include "worker/model/volume.h"

namespace eyebake {

struct ShapeRequest {
  ShapeSettings settings;
  Calibration calibration;
  // For a turret: the z, in its own unit space, at which it is cut flat.
  std::optional<float> seat;
  // For a pose with one view: the ground of the unit's other poses, and the
  // picture whose solid it shares.
  std::optional<float> ground;
  std::optional<Frame> shared;
};

struct Reconstruction {
  PoseFacts facts;
  PoseModels pose;
};

struct ShapeOptions {
  // Art pixels per voxel.
  float voxel = 1;
  Underside underside = Underside::kCut;
  // The z at which a turret is cut flat.
  std::optional<float> seat;
  // The views' depth is a guess from their colours, and not the art's own.
  bool depth_is_estimated = false;
};

struct Shape {
  Volume volume;
  // As MeasureSymmetry() gives it.
  float symmetry = 0;
  // Present if one side may stand in for the other.
  std::optional<Mirror> mirror;
};

// Carves, settles the underside and restores thin parts. The views share one
// tilt. InvalidArgument as from Carve().
absl::StatusOr<Shape> BuildShape(std::span<const View> views,
                                 const ShapeOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_SHAPE_H_
