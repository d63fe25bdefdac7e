// The learned prior: a sparse 3D U-Net. train/network.py is its twin, and
// `./dev train` writes its weights.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PRIOR_NETWORK_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PRIOR_NETWORK_H_

#include <vector>

#include "worker/reconstruct/prior/evidence.h"

namespace eyebake {

// Where the network is sure, a logit falls by this much with each pixel outward
// from the surface.
inline constexpr float kLogitsPerPixel = 3;

// The logit of each voxel's being inside. There must be one.
std::vector<float> PredictOccupancy(const Evidence& evidence);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PRIOR_NETWORK_H_
