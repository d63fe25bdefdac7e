// Checks the numbers of a script or a scene.

#ifndef EYEBAKE_COMMON_FILM_RANGE_H_
#define EYEBAKE_COMMON_FILM_RANGE_H_

#include <glm/vec3.hpp>

namespace eyebake {

inline constexpr float kMaxFilmLength = 1e9f;

// NaN is within no range.
inline bool Within(double value, double low, double high) {
  return value >= low && value <= high;
}

inline bool Within(glm::vec3 v, float limit) {
  return Within(v.x, -limit, limit) && Within(v.y, -limit, limit) &&
         Within(v.z, -limit, limit);
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FILM_RANGE_H_
