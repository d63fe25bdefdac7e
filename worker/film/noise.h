// Repeatable randomness.

#ifndef EYEBAKE_WORKER_FILM_NOISE_H_
#define EYEBAKE_WORKER_FILM_NOISE_H_

#include <cstdint>

#include "common/geometry.h"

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

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_NOISE_H_
