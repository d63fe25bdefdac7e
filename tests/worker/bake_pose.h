// A pose's stages, one after another in this process.

#ifndef EYEBAKE_TESTS_WORKER_BAKE_POSE_H_
#define EYEBAKE_TESTS_WORKER_BAKE_POSE_H_

#include <utility>
#include <vector>

#include "common/status.h"
#include "worker/draw/draw.h"
#include "worker/reconstruct/reconstruct.h"

namespace eyebake {

struct PoseRequest : ShapeRequest {
  DrawSettings draw;
};

struct BakedPose {
  PoseFacts facts;
  std::vector<Frame> eye;
  // The one that is exported.
  Model model;
};

inline absl::StatusOr<BakedPose> DrawPose(Reconstruction made,
                                          const DrawSettings& settings) {
  ASSIGN_OR_RETURN(Drawing drawing, Draw(made.pose, settings));
  return BakedPose{std::move(made.facts), std::move(drawing.frames),
                   std::move(made.pose.models.at(0))};
}

inline absl::StatusOr<BakedPose> BakePose(PoseArt art,
                                          const PoseRequest& request) {
  ASSIGN_OR_RETURN(Reconstruction made, Reconstruct(std::move(art), request));
  return DrawPose(std::move(made), request.draw);
}

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_WORKER_BAKE_POSE_H_
