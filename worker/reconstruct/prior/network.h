// The learned prior: a sparse 3D U-Net. train/network.py is its twin, and
// `./dev train` writes its weights.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PRIOR_NETWORK_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PRIOR_NETWORK_H_

#include <span>
#include <vector>

#include "worker/reconstruct/prior/evidence.h"

namespace eyebake {

// Where the network is sure, a logit falls by this much with each pixel outward
// from the surface.
inline constexpr float kLogitsPerPixel = 3;

// Each has its own weights, for its own features.
enum class Prior { kTurntable, kOneView };

// The logit of each voxel's being inside. There must be one.
std::vector<float> PredictOccupancy(const Evidence& evidence, Prior prior);

// The share of the outline from eye level of which those logits are unsure.
float Uncertainty(std::span<const glm::ivec3> places,
                  std::span<const float> logits);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PRIOR_NETWORK_H_
