// The engine's main entry: one pose's art in, eye frames and a model out.

#ifndef EYEBAKE_WORKER_BAKE_BAKE_POSE_H_
#define EYEBAKE_WORKER_BAKE_BAKE_POSE_H_

#include <optional>

#include "absl/status/statusor.h"
#include "worker/bake/baked_pose.h"
#include "worker/bake/calibration.h"
#include "worker/bake/model.h"

namespace eyebake {

struct PoseRequest {
  PoseSettings settings;
  Calibration calibration;
  // For a turret: the z, in its own unit space, at which it is cut flat.
  std::optional<float> seat;
  // What is not asked for is not computed.
  bool want_frames = true;
  bool want_model = true;
};

struct PoseResult {
  BakedPose baked;
  // If it was asked for. A relief pose's model is its surface, as a shell.
  std::optional<Model> model;
};

// Runs on the calling thread's TBB arena, and gives the same bytes with any
// number of threads. Empty art gives empty frames. InvalidArgument if the
// request is past the engine's limits, or its `method` leaves nothing of art
// that is not empty.
absl::StatusOr<PoseResult> BakePose(PoseArt art, const PoseRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_BAKE_POSE_H_
