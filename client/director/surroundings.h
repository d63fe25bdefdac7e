// What never moves, and can get in a camera's way: the ground and obstacles.

#ifndef EYEBAKE_CLIENT_DIRECTOR_SURROUNDINGS_H_
#define EYEBAKE_CLIENT_DIRECTOR_SURROUNDINGS_H_

#include <span>
#include <vector>

#include "client/director/box.h"
#include "common/film/height_field.h"

namespace eyebake {

class Surroundings {
 public:
  // Heights that fill no whole row, or lie on no area, are left out.
  explicit Surroundings(const World& world);

  // Level ground at 0, with nothing on it.
  static const Surroundings& Bare();

  const HeightField& ground() const { return ground_; }

  // Whether a hill or an obstacle is on the line between the points, or grazes
  // it.
  bool Blocks(glm::vec3 eye, glm::vec3 point) const;

  // The obstacles, and perhaps others, that come within a few skins of the
  // strip between two values of x.
  std::span<const Box> BoxesBetween(float one, float other) const;

 private:
  bool GroundBlocks(glm::vec3 eye, glm::vec3 point) const;

  HeightField ground_;
  // From west to east.
  std::vector<Box> boxes_;
  float longest_reach_ = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_SURROUNDINGS_H_
