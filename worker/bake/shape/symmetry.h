// How well a pose matches its own mirror image.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_SYMMETRY_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_SYMMETRY_H_

#include <span>

#include "worker/bake/shape/sight.h"

namespace eyebake {

// The share of the art, from 0 to 1, that shows a point whose reflection no
// view rules out. Without depth, any point along a pixel's ray will do.
float MeasureSymmetry(std::span<const Sight> sights);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_SYMMETRY_H_
