// Repeatable randomness, and textures made of it.

#ifndef EYEBAKE_WORKER_FILM_NOISE_H_
#define EYEBAKE_WORKER_FILM_NOISE_H_

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "worker/film/lanes.h"
#include "worker/film/lens.h"

namespace eyebake {

// A stream of numbers that its seed alone decides.
class Dice {
 public:
  explicit Dice(uint32_t seed, int x = 0, int y = 0)
      : state_(seed * 0x9E3779B9u ^ static_cast<uint32_t>(x) * 0x85EBCA6Bu ^
               static_cast<uint32_t>(y) * 0xC2B2AE35u) {}

  float Between(float low, float high) {
    uint32_t bits = state_ += 0x9E3779B9u;
    bits = (bits ^ bits >> 16) * 0x7FEB352Du;
    bits = (bits ^ bits >> 15) * 0x846CA68Bu;
    return low + (high - low) * static_cast<float>(bits >> 8) * 0x1p-24f;
  }

  // A point of the cube from -1 to 1.
  glm::vec3 InCube() {
    return {Between(-1, 1), Between(-1, 1), Between(-1, 1)};
  }

 private:
  uint32_t state_;
};

struct Octaves {
  uint32_t seed = 0;
  // The first octave's cells to a period, each next has twice as many.
  int cells = 4;
  int count = 1;
  // Each octave's strength, from the one before.
  float falloff = 0.5f;
};

// Value noise from -1 to 1, which repeats every 1. `point` is not negative.
float Noise(glm::vec2 point, const Octaves& octaves);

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

#endif  // EYEBAKE_WORKER_FILM_NOISE_H_
