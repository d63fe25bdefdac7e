// Gives depth to a turntable that came with none, or with too little.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_STEREO_ESTIMATE_DEPTH_H_
#define EYEBAKE_WORKER_RECONSTRUCT_STEREO_ESTIMATE_DEPTH_H_

#include <span>

#include "worker/model/view.h"
#include "worker/model/volume.h"

namespace eyebake {

// Outlines alone leave a false ridge on every flat roof and a lid on every
// hollow. This matches each view with its neighbours, lets the results vote on
// one surface, and replaces each view's depth with that surface's. The depth
// that they have guides the match. Views too far apart to match are left as
// they are. Each must have a solid pixel. Returns the votes, which are
// negative for solid, or an empty volume.
Volume EstimateDepth(std::span<View> views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_STEREO_ESTIMATE_DEPTH_H_
