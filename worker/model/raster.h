// Finds the nearest surface along each of a camera's rays.

#ifndef EYEBAKE_WORKER_MODEL_RASTER_H_
#define EYEBAKE_WORKER_MODEL_RASTER_H_

#include <limits>
#include <span>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"
#include "worker/model/surface.h"

namespace eyebake {

// A grid of samples over a frame. It is stored in upright strips, so that a
// small square block of samples lies together.
struct Raster {
  static constexpr float kMiss = std::numeric_limits<float>::infinity();
  // Samples across a strip, and in a block.
  static constexpr int kStrip = 4;
  static constexpr int kBlock = kStrip * kStrip;

  size_t Index(size_t x, size_t y) const {
    return (x / kStrip * rows + y) * kStrip + x % kStrip;
  }

  // In pixels.
  glm::ivec2 size{0};
  glm::vec2 pivot{0};
  // Of samples, in each strip.
  int rows = 0;
  // Each sample's w, or kMiss.
  std::vector<float> depths;
  // The surface's normal beside each hit.
  std::vector<PackedNormal> normals;
};

// Draws `surface` with `samples` x `samples` rays to a pixel, on a frame that
// holds it with a clear pixel all round. The pivot is `phase` plus whole
// pixels. `normals` may be empty. `raster` is overwritten, and its memory is
// used again.
void Rasterize(const Surface& surface, std::span<const PackedNormal> normals,
               const Camera& camera, int samples, glm::vec2 phase,
               Raster& raster);

// The w at each pixel's centre, or Raster::kMiss, on a frame of this size and
// pivot.
Image<float> DrawDepth(const Surface& surface, const Camera& camera,
                       glm::ivec2 size, glm::vec2 pivot);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_RASTER_H_
