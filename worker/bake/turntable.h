// Colours and draws a pose whose views show one solid from several sides.

#ifndef EYEBAKE_WORKER_BAKE_TURNTABLE_H_
#define EYEBAKE_WORKER_BAKE_TURNTABLE_H_

#include <vector>

#include "worker/bake/bake_pose.h"
#include "worker/bake/reconstruct.h"
#include "worker/bake/view.h"

namespace eyebake {

// `solid` is from `views`, and is not empty. Of the facts, this fills in `fit`,
// `unseen`, `symmetry` and `ground`.
PoseResult DrawTurntable(Solid solid, std::vector<View> views,
                         const PoseRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_TURNTABLE_H_
