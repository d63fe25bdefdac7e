// Draws a line round an eye frame.

#ifndef EYEBAKE_WORKER_DRAW_STROKE_H_
#define EYEBAKE_WORKER_DRAW_STROKE_H_

#include "common/sprite.h"

namespace eyebake {

// The frame with an anti-aliased line of `width` pixels outside its outline.
// The line takes the depth and the normal of the edge beside it.
Frame Stroked(Frame frame, Rgba ink, float width);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_DRAW_STROKE_H_
