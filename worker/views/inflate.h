// The shape that an outline alone suggests.

#ifndef EYEBAKE_WORKER_VIEWS_INFLATE_H_
#define EYEBAKE_WORKER_VIEWS_INFLATE_H_

#include "worker/model/view.h"

namespace eyebake {

// The w at which each covered pixel's ray enters the shape and leaves it.
struct Inflation {
  Image<float> front;
  Image<float> back;
};

// The outline blown up. It leans a little from the picture's plane toward
// upright, so that it keeps its height as the camera comes down.
Inflation Inflate(const View& view);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_INFLATE_H_
