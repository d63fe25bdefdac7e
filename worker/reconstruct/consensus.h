// Makes the directions of a hand-drawn turn agree on one solid.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_CONSENSUS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_CONSENSUS_H_

#include <optional>
#include <span>
#include <vector>

#include "worker/model/view.h"

namespace eyebake {

// A carve keeps only what every view shows, so where views differ it keeps too
// little. This finds a solid that is close to them all, and returns the views
// grown to hold it, each with its nearest colours. Nothing if no solid is close
// to them all: then the pose is no turntable.
std::optional<std::vector<View>> GrowToConsensus(std::span<const View> views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_CONSENSUS_H_
