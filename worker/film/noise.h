// Repeatable randomness, and textures made of it.

#ifndef EYEBAKE_WORKER_FILM_NOISE_H_
#define EYEBAKE_WORKER_FILM_NOISE_H_

#include <cstdint>
#include <functional>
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

// Four channels that repeat, with mip levels.
class Tile {
 public:
  static constexpr int kSideBits = 8;
  static constexpr int kSide = 1 << kSideBits;

  // Reads one mip level along a line. Places are fixed-point, with a whole tile
  // as 2^32, so that they wrap by themselves.
  class Cursor {
   public:
    Float4 At(int pixel) const {
      const uint32_t u = (u_ + du_ * pixel) >> shift_;
      const uint32_t v = (v_ + dv_ * pixel) >> shift_;
      const uint32_t left = u >> 8;
      const uint32_t right = (left + 1) & (side_ - 1);
      const Float4* upper = texels_ + size_t{v >> 8} * side_;
      const Float4* lower =
          texels_ + size_t{((v >> 8) + 1) & (side_ - 1)} * side_;
      const float across = static_cast<float>(u & 255) * 0x1p-8f;
      return Mix(Mix(upper[left], upper[right], across),
                 Mix(lower[left], lower[right], across),
                 static_cast<float>(v & 255) * 0x1p-8f);
    }

   private:
    friend class Tile;

    const Float4* texels_ = nullptr;
    uint32_t side_ = 0;
    // Leaves the texel and eight bits of fraction.
    int shift_ = 0;
    uint32_t u_ = 0;
    uint32_t v_ = 0;
    uint32_t du_ = 0;
    uint32_t dv_ = 0;
  };

  // The two levels that suit a row, and the share of the coarser.
  struct Reader {
    Float4 At(int pixel) const {
      return blend == 0 ? fine.At(pixel)
                        : Mix(fine.At(pixel), coarse.At(pixel), blend);
    }

    Cursor fine;
    Cursor coarse;
    float blend = 0;
  };

  // `texel` is given points of the unit square.
  explicit Tile(const std::function<Float4(glm::vec2)>& texel);

  // The tile lies on the row's plane, `period` long.
  Reader Along(const PlaneRow& row, float period) const;

 private:
  Cursor CursorAt(int level, const PlaneRow& row, float period) const;

  std::vector<std::vector<Float4>> levels_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_NOISE_H_
