// Draws a pose's eye frames.

#ifndef EYEBAKE_WORKER_DRAW_DRAW_H_
#define EYEBAKE_WORKER_DRAW_DRAW_H_

#include <vector>

#include "absl/status/statusor.h"
#include "common/settings.h"
#include "worker/model/model.h"

namespace eyebake {

struct Drawing {
  // One per eye heading, trimmed, with whole-pixel pivots. Each has colour,
  // depth and normal, and the team layer and extras if the art has them.
  std::vector<Frame> frames;
  // The share of their picture that no frame of the art drew.
  float unseen = 0;
};

// Runs on the calling thread's TBB arena, and gives the same bytes with any
// number of threads. InvalidArgument if a frame would be too large.
absl::StatusOr<Drawing> Draw(const PoseModels& pose,
                             const DrawSettings& settings);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_DRAW_DRAW_H_
