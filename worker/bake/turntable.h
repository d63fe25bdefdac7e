// Bakes a pose whose views show one solid from several sides.

#ifndef EYEBAKE_WORKER_BAKE_TURNTABLE_H_
#define EYEBAKE_WORKER_BAKE_TURNTABLE_H_

#include <vector>

#include "absl/status/statusor.h"
#include "worker/bake/bake_pose.h"
#include "worker/bake/shape/shape.h"
#include "worker/bake/view.h"

namespace eyebake {

// How BakeTurntable() has the shape built. Without a depth code in the request,
// any depth that the views have is taken for an estimate.
ShapeOptions ShapeOptionsFor(const PoseRequest& request);

// The views share one tilt, and none is a copy. Of the facts, this fills in
// `unseen`, `symmetry` and `ground`. If no solid fits the views, the frames are
// empty and there is no ground. InvalidArgument past the engine's limits.
absl::StatusOr<PoseResult> BakeTurntable(std::vector<View> views,
                                         const PoseRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_TURNTABLE_H_
