// The light in which the art was drawn. It stays put while the unit turns.

#ifndef EYEBAKE_WORKER_MODEL_LAMP_H_
#define EYEBAKE_WORKER_MODEL_LAMP_H_

#include "common/geometry.h"

namespace eyebake {

// How a point of the surface stands to the light.
struct Incidence {
  // The z of its normal, and the cosine between that and the lamp, from 0.
  float up = 0;
  float facing = 0;
  // From 0 to 1: how far it is in a cast shadow, and in a crevice.
  float shadowed = 0;
  float occluded = 0;
};

// The default is the even light of flat art.
struct Lamp {
  // The factor by which it multiplies the surface's sRGB colour.
  glm::vec3 LightOn(const Incidence& point) const {
    const float open = 1 - occlusion * point.occluded;
    // A lamp has a size, so a crevice hides some of it too.
    return ambient * ((1 + sky * point.up) * open) +
           direct *
               (point.facing * (1 - shadow * point.shadowed) * (1 + open) / 2);
  }
  // The view from the lamp, of a unit that faces `heading`.
  Camera CameraAt(Degrees heading) const {
    return {heading + azimuth, elevation};
  }

  // From the art's camera, round the unit, and from the horizon.
  Degrees azimuth;
  Degrees elevation{45};
  glm::vec3 direct{0};
  glm::vec3 ambient{1};
  // The share by which the ambient light is stronger from above.
  float sky = 0;
  // From 0 to 1: how dark the art draws cast shadows, and crevices.
  float shadow = 0;
  float occlusion = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_LAMP_H_
