// What the engine will take on.

#ifndef EYEBAKE_WORKER_BAKE_POSE_LIMITS_H_
#define EYEBAKE_WORKER_BAKE_POSE_LIMITS_H_

#include "absl/status/status.h"
#include "worker/bake/bake_pose.h"

namespace eyebake {

// How far art may lie from its pivot, across the frame or in depth, in pixels.
inline constexpr int kMaxReach = 2 * kMaxFrameSide;
// How many voxels wide or high the art of a pose may be.
inline constexpr int kMaxVoxelsAcross = 4096;

// InvalidArgument, naming what is wrong, if the pose is malformed or too large.
absl::Status CheckLimits(const PoseArt& art, const PoseRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_POSE_LIMITS_H_
