// Draws a model from a new camera.

#ifndef EYEBAKE_WORKER_DRAW_RENDER_H_
#define EYEBAKE_WORKER_DRAW_RENDER_H_

#include "common/sprite.h"
#include "worker/model/raster.h"
#include "worker/model/surface.h"
#include "worker/shading/view_blender.h"

namespace eyebake {

// In pixels: all that a frame covers, and the part which the art never drew.
struct Area {
  friend Area operator+(Area a, Area b) {
    return {a.covered + b.covered, a.unseen + b.unseen};
  }

  float covered = 0;
  float unseen = 0;
};

struct Rendering {
  // Anti-aliased and trimmed, with a whole-pixel pivot and every layer.
  Frame frame;
  Area area;
};

// Draws one model from any camera. Thread-safe.
class Renderer {
 public:
  // The model must not be empty. `scale` is that of the cameras.
  Renderer(const Model& model, float scale);

  // The larger side of the frame that `camera` needs, in pixels.
  float FrameSide(const Camera& camera) const;
  // `raster` is scratch. Fresh memory for each frame would cost a tenth of its
  // time.
  Rendering Render(const Camera& camera, Raster& raster) const;

 private:
  Surface surface_;
  std::vector<PackedNormal> normals_;
  ViewBlender blender_;
  bool is_of_one_view_;
  // The art has loose bits of its own, such as sparks.
  bool has_specks_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_DRAW_RENDER_H_
