// Measures how well a model gives the art back.

#ifndef EYEBAKE_WORKER_BAKE_DRAW_FIT_H_
#define EYEBAKE_WORKER_BAKE_DRAW_FIT_H_

#include <span>

#include "worker/bake/draw/skin.h"
#include "worker/bake/view.h"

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

// Draws `skin` by the cameras of views from all round.
Fit MeasureFit(const Skin& skin, std::span<const View> views);

// For a picture that was drawn by `art`'s camera.
Fit MeasureFit(const Frame& drawn, const Frame& art);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_DRAW_FIT_H_
