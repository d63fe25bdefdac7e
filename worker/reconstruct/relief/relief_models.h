// Reconstructs a pose that is no turntable, frame by frame.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_MODELS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_MODELS_H_

#include <span>

#include "worker/model/facts.h"
#include "worker/model/model.h"
#include "worker/reconstruct/shape/request.h"

namespace eyebake {

// Some frame must have a solid pixel; an empty one gives an empty model. Of the
// facts, `fit` and `ground` are set, with what is to be said of the depth.
PoseModels MakeReliefModels(std::span<const Frame> frames,
                            const ShapeRequest& request, PoseFacts& facts);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_MODELS_H_
