// Reconstructs a unit that is drawn once, such as a building.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_ONE_VIEW_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_ONE_VIEW_H_

#include <optional>

#include "worker/model/model.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

// A closed solid that stands on the ground, with its painted side toward +y.
// Nothing if it is no building, and such a solid fits it poorly.
std::optional<Reconstruction> ReconstructOneView(const Frame& frame,
                                                 const ShapeRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_ONE_VIEW_H_
