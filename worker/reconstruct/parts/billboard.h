// Stands pictures of fire and smoke upright, each for its own direction.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PARTS_BILLBOARD_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PARTS_BILLBOARD_H_

#include <optional>
#include <span>
#include <vector>

#include "worker/model/calibration.h"
#include "worker/model/model.h"

namespace eyebake {

// At least one model for each frame, which is empty if the frame is. Each puff
// keeps its picture, and is centred where the other directions show it, or
// higher if it would reach below `ground`.
std::vector<Model> MakeBillboards(std::span<const Frame> frames,
                                  const Calibration& calibration,
                                  std::optional<float> ground);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PARTS_BILLBOARD_H_
