// Finds the nearest surface along each of a camera's rays.

#ifndef EYEBAKE_WORKER_BAKE_DRAW_RASTER_H_
#define EYEBAKE_WORKER_BAKE_DRAW_RASTER_H_

#include <cstdint>
#include <limits>

#include "common/geometry.h"
#include "common/image.h"
#include "worker/bake/draw/skin.h"

namespace eyebake {

// A grid of samples over a frame. Its images may be wider than the frame.
struct Raster {
  static constexpr float kMiss = std::numeric_limits<float>::infinity();

  // In pixels.
  glm::ivec2 size{0};
  glm::vec2 pivot{0};
  // Each sample's w, or kMiss.
  Image<float> depth;
  // A point of the skin beside each hit.
  Image<int32_t> point;
};

// Draws `skin` with `samples` x `samples` rays to a pixel, on a frame that
// holds it with a clear pixel all round. The pivot is `phase` plus whole
// pixels.
Raster Rasterize(const Skin& skin, const Camera& camera, int samples,
                 glm::vec2 phase = {0, 0});

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_DRAW_RASTER_H_
