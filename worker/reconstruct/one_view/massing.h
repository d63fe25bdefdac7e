// Reads a building's bulk off its solid, and changes it as the artist says.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_MASSING_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_MASSING_H_

#include "worker/model/model.h"
#include "worker/reconstruct/one_view/grid.h"

namespace eyebake {

// `distances` are in cells, and negative inside.
Massing MeasureMassing(const Grid& grid, const Field& distances);

// The guess, with what the settings state in its place.
Massing Overruled(Massing guess, const ShapeSettings& settings);

// Stretches the solid from its own massing to `wanted`, and gives it another
// roof if that is of another kind. It stays as it is where they agree to the
// pixel, so that pinning a guess changes nothing.
void Reshape(const Grid& grid, const Massing& wanted, Field& distances);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_MASSING_H_
