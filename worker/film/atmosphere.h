// The light and the haze of a film.

#ifndef EYEBAKE_WORKER_FILM_ATMOSPHERE_H_
#define EYEBAKE_WORKER_FILM_ATMOSPHERE_H_

#include "common/film/scene.h"
#include "worker/film/lanes.h"

namespace eyebake {

struct Atmosphere {
  explicit Atmosphere(const FilmScene& scene)
      : sun(glm::dvec2(Sin(scene.sun.heading), Cos(scene.sun.heading)) *
                Cos(scene.sun.elevation),
            Sin(scene.sun.elevation)),
        tint(ColorOf(scene.sun.color) * (1.0f / 255)),
        haze(ColorOf(scene.haze.color)),
        half_lost(scene.haze.distance) {}

  // How much of a thing at `depth` is lost in the haze.
  float Fog(float depth) const {
    return depth * depth / (depth * depth + half_lost * half_lost);
  }

  // Toward the sun.
  glm::vec3 sun;
  // Multiplies all that is lit.
  Color tint;
  Color haze;
  float half_lost;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_ATMOSPHERE_H_
