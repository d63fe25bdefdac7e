// Fits a frame to one of the scales at which the game stores its art.

#ifndef EYEBAKE_WORKER_GAME_RESIZE_H_
#define EYEBAKE_WORKER_GAME_RESIZE_H_

#include "common/sprite.h"

namespace eyebake {

// Art with `from` texels to a classic pixel, cropped and redrawn with `to`.
// Each is 1, 2 or 4. An HD frame and its HD2 twin cover the same rectangle.
Frame Resized(Frame frame, int from, int to);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_GAME_RESIZE_H_
