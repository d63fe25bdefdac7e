// Which of a pose's models an eye frame shows, and from which side.

#ifndef EYEBAKE_WORKER_DRAW_VISIBILITY_H_
#define EYEBAKE_WORKER_DRAW_VISIBILITY_H_

#include <optional>
#include <span>

#include "worker/model/model.h"

namespace eyebake {

// In degrees.
inline constexpr double kSameHeading = 1e-3;

// The eye frame of `heading` is the mirror image of the opposite one.
inline bool IsMirrored(const PoseModels& pose, Degrees heading) {
  return pose.mirrored && Wrapped(heading).value() > 180 + kSameHeading;
}

// The heading whose picture serves for `wanted`. Only a model that turns can
// be drawn between the art's directions.
Degrees ShownHeading(std::span<const Model> models, Degrees wanted);

// The heading from which `model` is seen in the picture of `heading`, if it is.
std::optional<Degrees> SeenFrom(const Model& model,
                                std::span<const Model> models, Degrees heading);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_DRAW_VISIBILITY_H_
