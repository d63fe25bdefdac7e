#include "worker/film/placement.h"

namespace eyebake {

glm::mat3 Rotation(Degrees heading, Degrees pitch, Degrees roll) {
  const glm::vec3 level(Sin(heading), Cos(heading), 0);
  const glm::vec3 side(level.y, -level.x, 0);
  const glm::vec3 ahead(glm::dvec3(level) * Cos(pitch) +
                        glm::dvec3(0, 0, Sin(pitch)));
  const glm::vec3 right(glm::dvec3(side) * Cos(roll) -
                        glm::dvec3(glm::cross(side, ahead)) * Sin(roll));
  return {right, ahead, glm::cross(right, ahead)};
}

}  // namespace eyebake
