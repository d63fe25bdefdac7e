// The world around a battle: a plain of grass and bare earth, far hills, and an
// afternoon sky. It is drawn a row at a time.

#ifndef EYEBAKE_WORKER_FILM_LANDSCAPE_H_
#define EYEBAKE_WORKER_FILM_LANDSCAPE_H_

#include <array>
#include <span>
#include <vector>

#include "worker/film/lens.h"

namespace eyebake {

// What lies toward the horizon in each column of one picture.
struct Skyline {
  static constexpr int kRidges = 3;

  explicit Skyline(const Lens& lens);

  std::vector<Color> haze;
  // How much a ray rises to graze each ridge, the farthest first.
  std::array<std::vector<float>, kRidges> ridges;
};

// The ground's own colour, before shadows and haze.
void PaintGround(const PlaneRow& row, std::span<Color> pixels);

// Above 0 where grass grows.
float GrassAt(glm::vec2 point);

// Row `y`, at or above the horizon.
void PaintSky(const Lens& lens, const Skyline& skyline, int y,
              std::span<Color> pixels);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_LANDSCAPE_H_
