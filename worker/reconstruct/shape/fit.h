// Measures how well a model gives the art back.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FIT_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FIT_H_

#include <span>

#include "worker/model/surface.h"
#include "worker/model/view.h"

namespace eyebake {

struct Fit {
  // Of the art's outlines and the model's.
  float iou = 0;
  // The share of the art that is more than a pixel from the model. Unlike the
  // IoU, it forgives a small sprite its rounding.
  float missed = 1;
  // The same of the model, as a share of the art.
  float excess = 0;
};

// Draws `surface` by the cameras of views from all round.
Fit MeasureFit(const Surface& surface, std::span<const View> views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_FIT_H_
