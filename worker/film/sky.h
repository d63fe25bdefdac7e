// What is above the ground: the sky, its clouds, and far hills.

#ifndef EYEBAKE_WORKER_FILM_SKY_H_
#define EYEBAKE_WORKER_FILM_SKY_H_

#include <array>
#include <span>
#include <vector>

#include "worker/film/atmosphere.h"
#include "worker/film/lens.h"
#include "worker/film/mip_map.h"

namespace eyebake {

// As one picture sees it.
class SkyLayer {
 public:
  static constexpr int kRidges = 3;

  // All must outlive it. `panorama` may be null.
  SkyLayer(const Lens& lens, const FilmSky& sky, const Atmosphere& air,
           const MipMap* panorama);

  // The haze's colour in each column.
  std::span<const Color> haze() const { return haze_; }

  void Paint(int y, std::span<Color> pixels) const;

 private:
  void PaintPanorama(int y, std::span<Color> pixels) const;
  void PaintClouds(int y, float rise, std::span<Color> pixels) const;
  void PaintHills(float rise, std::span<Color> pixels) const;

  const Lens& lens_;
  const FilmSky& sky_;
  const Atmosphere& air_;
  const MipMap* panorama_;
  std::vector<Color> haze_;
  // How much a ray rises to graze each ridge, the farthest first.
  std::array<std::vector<float>, kRidges> ridges_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_SKY_H_
