// Joins a turning part and a still one. Both have the same size of voxel.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PARTS_JOIN_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PARTS_JOIN_H_

#include "worker/model/model.h"

namespace eyebake {

// `head`, drawn out up or down to `base` where they are closest near the axis.
// The post between them hardly changes as it turns, so neither part has it.
Volume Bridged(const Volume& head, const Volume& base);

// One model of both, with the layers that exports need.
Model Merged(const Model& a, const Model& b, Degrees tilt);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PARTS_JOIN_H_
