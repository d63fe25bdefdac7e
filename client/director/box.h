// The shape that stands for a building.

#ifndef EYEBAKE_CLIENT_DIRECTOR_BOX_H_
#define EYEBAKE_CLIENT_DIRECTOR_BOX_H_

#include "client/director/space.h"

namespace eyebake {

// It is upright, and reaches down without end, since it may stand on a slope.
class Box {
 public:
  explicit Box(const Obstacle& obstacle);

  glm::vec2 center() const { return center_; }
  // From the centre to a corner, seen from above.
  float reach() const { return glm::length(half_); }
  float top() const { return top_; }
  // How far a camera keeps from it.
  float clearance() const;

  bool IsWithin(glm::vec3 point, float distance) const;
  // Whether it is on the line between the points. One that holds `to` is not:
  // nothing could be seen there.
  bool Blocks(glm::vec3 from, glm::vec3 to) const;
  // The nearest point that is a clearance beside it or above it.
  glm::vec3 Outside(glm::vec3 point) const;

 private:
  // Right and forward from the centre, and the height.
  glm::vec3 Local(glm::vec3 point) const;

  glm::vec2 center_;
  glm::vec2 forward_;
  glm::vec2 half_;
  float top_;
  float height_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_BOX_H_
