// Reconstructs a building, a wreck or a corpse from its one picture.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_ONE_VIEW_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_ONE_VIEW_H_

#include <optional>

#include "worker/model/model.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

// A closed solid that stands on the ground, with its painted side toward +y.
// Nothing if the picture is of no such thing.
std::optional<Reconstruction> ReconstructOneView(const Frame& frame,
                                                 const ShapeRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_ONE_VIEW_H_
