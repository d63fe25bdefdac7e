// A texture that repeats over a plane, and is read a row of pixels at a time.

#ifndef EYEBAKE_WORKER_FILM_TILE_H_
#define EYEBAKE_WORKER_FILM_TILE_H_

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <utility>
#include <vector>

#include "worker/film/lens.h"

namespace eyebake {

// Room to read a tile into, for any row of any picture.
using TileRow = std::array<Float4, kMaxFilmSide>;

// Sets each pixel to `at` of its column. Where texels are many pixels wide, a
// few to each are read, and joined.
template <typename At>
void ReadSparsely(double texel_pixels, At at, std::span<Float4> pixels) {
  const int stride = static_cast<int>(std::clamp(0.6 * texel_pixels, 1.0, 8.0));
  const int width = static_cast<int>(pixels.size());
  if (stride == 1 || width <= 2) {
    for (int x = 0; x < width; ++x) pixels[x] = at(x);
    return;
  }
  Float4 next = at(0);
  for (int x = 0; x < width;) {
    Float4 value = std::exchange(next, at(x + stride));
    const Float4 slope = (next - value) / static_cast<float>(stride);
    for (const int end = std::min(x + stride, width); x < end; ++x) {
      pixels[x] = value;
      value += slope;
    }
  }
}

// Four channels that repeat, with mip levels.
class Tile {
 public:
  // `texel` is given points of the unit square.
  explicit Tile(const std::function<Float4(glm::vec2)>& texel);

  // What each pixel of a row sees of the tile, which lies on the row's plane
  // and is `period` long.
  void Read(const PlaneRow& row, float period, std::span<Float4> pixels) const;

 private:
  std::vector<std::vector<Float4>> levels_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_TILE_H_
