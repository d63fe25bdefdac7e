// Bakes a pose that is no turntable, frame by frame.

#ifndef EYEBAKE_WORKER_BAKE_RELIEF_BAKE_RELIEF_H_
#define EYEBAKE_WORKER_BAKE_RELIEF_BAKE_RELIEF_H_

#include <span>

#include "worker/bake/bake_pose.h"

namespace eyebake {

// Each eye frame is the stored direction nearest its heading, warped to the eye
// tilt, and mirrored where the game mirrors; an empty direction stays empty.
// Some frame must have a solid pixel. Of the facts, `fit`, `unseen` and
// `ground` are set, with what is to be said of the depth.
PoseResult BakeRelief(std::span<const Frame> frames,
                      const PoseRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RELIEF_BAKE_RELIEF_H_
