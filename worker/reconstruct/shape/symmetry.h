// How well a pose matches its own mirror image.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_SYMMETRY_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_SYMMETRY_H_

#include <span>

#include "worker/model/view.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {

struct Symmetry {
  Mirror mirror;
  // The share of the art, from 0 to 1, that shows a point whose reflection no
  // view rules out. Without depth, any point along a pixel's ray will do.
  float share = 0;
};

// `measured` says whether the fields' depth is to be relied on.
Symmetry MeasureSymmetry(std::span<const ViewField> fields, bool measured);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_SYMMETRY_H_
