// Draws a coloured shape from a new camera.

#ifndef EYEBAKE_WORKER_BAKE_DRAW_REDRAW_H_
#define EYEBAKE_WORKER_BAKE_DRAW_REDRAW_H_

#include "common/sprite.h"
#include "worker/bake/draw/palette.h"
#include "worker/bake/draw/skin.h"

namespace eyebake {

struct Redrawn {
  // Anti-aliased and trimmed, with a whole-pixel pivot and every layer.
  Frame frame;
  // In pixels: all that it covers, and the part which no frame of the art drew.
  float area = 0;
  float unseen_area = 0;
};

Redrawn Redraw(const Skin& skin, const Palette& palette, const Camera& camera);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_DRAW_REDRAW_H_
