// A frame of the art, placed in 3D.

#ifndef EYEBAKE_WORKER_MODEL_VIEW_H_
#define EYEBAKE_WORKER_MODEL_VIEW_H_

#include "common/sprite.h"

namespace eyebake {

struct View {
  Camera camera;
  // Its pivot is on the turning axis, and baked-in shadows are gone.
  Frame frame;
  // w of each pixel's centre, NaN where it is unknown. Empty without depth.
  Image<float> depth;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_VIEW_H_
