// Finds the solid that gives a turntable's art back best.

#ifndef EYEBAKE_WORKER_BAKE_RECONSTRUCT_H_
#define EYEBAKE_WORKER_BAKE_RECONSTRUCT_H_

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/bake/bake_pose.h"
#include "worker/bake/draw/fit.h"
#include "worker/bake/draw/skin.h"
#include "worker/bake/shape/shape.h"
#include "worker/bake/view.h"

namespace eyebake {

// How much of the art's depth layer a solid rests on.
enum class DepthUse { kAll, kConfirmed, kNone };

struct Solid {
  // It gives nearly all of the art back.
  bool IsSound() const;
  // It fits better by more than chance would make it.
  bool Beats(const Solid& other) const;

  Shape shape;
  Skin skin;
  Fit fit;
  DepthUse depth = DepthUse::kNone;
  // What had to be left out, for the artist.
  std::vector<std::string> notes;
};

// Carves with all the depth that the views bear out. While the result misses
// part of the art, it tries less depth and no seat, and keeps the best. The
// views share one tilt, none is a copy, and their `depth` is used up.
// InvalidArgument past the engine's limits.
absl::StatusOr<Solid> Reconstruct(std::span<View> views,
                                  const PoseRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RECONSTRUCT_H_
