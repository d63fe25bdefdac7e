// The axes of a FilmActor.

#ifndef EYEBAKE_COMMON_FILM_ROTATION_H_
#define EYEBAKE_COMMON_FILM_ROTATION_H_

#include <glm/mat3x3.hpp>

#include "common/geometry.h"

namespace eyebake {

// Its right, forward and up, in the world.
inline glm::mat3 Rotation(Degrees heading, Degrees pitch, Degrees roll) {
  const glm::vec3 level(Sin(heading), Cos(heading), 0);
  const glm::vec3 side(level.y, -level.x, 0);
  const glm::vec3 ahead(glm::dvec3(level) * Cos(pitch) +
                        glm::dvec3(0, 0, Sin(pitch)));
  const glm::vec3 right(glm::dvec3(side) * Cos(roll) -
                        glm::dvec3(glm::cross(side, ahead)) * Sin(roll));
  return {right, ahead, glm::cross(right, ahead)};
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FILM_ROTATION_H_
