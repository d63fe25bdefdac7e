// Lets the views' depth maps vote on one shape.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_STEREO_FUSE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_STEREO_FUSE_H_

#include <span>

#include "worker/model/volume.h"
#include "worker/reconstruct/stereo/match.h"

namespace eyebake {

// The part of the hull that the maps call solid, and enough more that it still
// fills every outline.
Volume Fuse(const Grid& hull, std::span<const DepthMap> maps);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_STEREO_FUSE_H_
