// A texture that repeats over a plane, and is read a row of pixels at a time.

#ifndef EYEBAKE_WORKER_FILM_TILE_H_
#define EYEBAKE_WORKER_FILM_TILE_H_

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "worker/film/lens.h"

namespace eyebake {

// Room to read a tile into, for any row of any picture.
using TileRow = std::array<Float4, kMaxFilmSide>;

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
