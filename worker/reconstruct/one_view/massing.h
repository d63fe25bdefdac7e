// Reads a building's bulk off its solid, and changes it as the artist says.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_MASSING_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_MASSING_H_

#include "worker/model/model.h"
#include "worker/reconstruct/one_view/grid.h"

namespace eyebake {

Massing MeasureMassing(const SiteGrid& grid, const Distance& solid);

// The guess, with what the settings state in its place.
Massing Overruled(Massing guess, const ShapeSettings& settings);

// The solid, stretched from its own massing to `wanted`, and with another roof
// if that is of another kind.
Distance Reshaped(const SiteGrid& grid, const Massing& wanted, Distance solid);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_MASSING_H_
