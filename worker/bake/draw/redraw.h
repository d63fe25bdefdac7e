// Draws a coloured shape from a new camera.

#ifndef EYEBAKE_WORKER_BAKE_DRAW_REDRAW_H_
#define EYEBAKE_WORKER_BAKE_DRAW_REDRAW_H_

#include "common/sprite.h"
#include "worker/bake/draw/palette.h"
#include "worker/bake/draw/raster.h"
#include "worker/bake/draw/skin.h"

namespace eyebake {

// In pixels: all that a frame covers, and the part which the art never drew.
struct Area {
  friend Area operator+(Area a, Area b) {
    return {a.covered + b.covered, a.unseen + b.unseen};
  }

  float covered = 0;
  float unseen = 0;
};

struct Redrawn {
  // Anti-aliased and trimmed, with a whole-pixel pivot and every layer.
  Frame frame;
  Area area;
};

// `raster` is scratch. Fresh memory for each frame would cost a tenth of its
// time.
Redrawn Redraw(const Skin& skin, const Palette& palette, const Camera& camera,
               Raster& raster);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_DRAW_REDRAW_H_
