// The sun on hills: bright slopes, dark slopes, and the shadows between them.

#ifndef EYEBAKE_WORKER_FILM_HILL_LIGHT_H_
#define EYEBAKE_WORKER_FILM_HILL_LIGHT_H_

#include "common/film/height_field.h"
#include "worker/film/atmosphere.h"

namespace eyebake {

// The level of ground that is lit as a plain is.
inline constexpr float kPlainLight = 150;

// It covers the ground's area. Alpha is 255 in the sun and 0 in a hill's
// shadow.
Image<Rgba> LightHills(const HeightField& ground, const Area& area,
                       glm::vec3 sun);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_HILL_LIGHT_H_
