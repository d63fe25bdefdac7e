// Finds the solid that gives a turntable's art back best.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SOLID_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SOLID_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "worker/model/surface.h"
#include "worker/model/view.h"
#include "worker/reconstruct/shape/fit.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

// How much of the art's depth layer a solid rests on.
enum class DepthUse { kAll, kConfirmed, kNone };

struct Solid {
  // It gives nearly all of the art back.
  bool IsSound() const;
  // It fits better by more than chance would make it.
  bool Beats(const Solid& other) const;

  Shape shape;
  Surface surface;
  Fit fit;
  // As RefinedShape has it, if the prior had a say.
  std::optional<float> doubt;
  DepthUse depth = DepthUse::kNone;
  // What had to be left out, for the artist.
  std::vector<std::string> notes;
};

// Carves with all the depth that the views bear out. While the result misses
// part of the art, it tries less depth and no seat, and keeps the best. The
// views share one tilt, none is a copy, and their `depth` is used up.
// InvalidArgument past the engine's limits.
absl::StatusOr<Solid> FindSolid(std::span<View> views,
                                const ShapeRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SOLID_H_
