// Reconstructs a pose that is no turntable, frame by frame.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_MODELS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_MODELS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "worker/model/model.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/relief/relief.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

// The solid between the relief's front and back, and its hidden surfaces,
// within the outline that `coverage` draws.
Volume Voxelize(const Relief& relief, const Image<uint8_t>& coverage,
                float voxel);

// The relief as a model of one direction, and another if it has a haze.
std::vector<Model> ModelsOfRelief(const Relief& relief, float voxel,
                                  Degrees heading);

// Some frame must have a solid pixel; an empty one gives an empty model. Of the
// facts, `fit` and `ground` are set, with what is to be said of the depth.
PoseModels MakeReliefModels(std::span<const Frame> frames,
                            const ShapeRequest& request, PoseFacts& facts);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_RELIEF_RELIEF_MODELS_H_
