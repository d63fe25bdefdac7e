// The bodies that can get in a camera's way at one moment.

#ifndef EYEBAKE_CLIENT_DIRECTOR_CROWD_H_
#define EYEBAKE_CLIENT_DIRECTOR_CROWD_H_

#include <span>
#include <vector>

#include "client/director/space.h"

namespace eyebake {

// A body is known by its place among the units given; kNobody is none. Queries
// test every body, in loops that the compiler vectorises.
class Crowd {
 public:
  static constexpr int kNobody = -1;

  // Hidden and dead units count too: they may be cloaked, or wrecks.
  explicit Crowd(std::span<const Unit> units);

  // Whether a body other than `except` is on the line between the points, or
  // grazes it.
  bool Blocks(glm::vec3 eye, glm::vec3 point, int except) const;

  // Whether a body other than `except` has its centre within so many of its own
  // radii of `eye`.
  bool AnyNear(glm::vec3 eye, float radii, int except) const;

  // Roughly how many are in the picture, spanning `min_span` of its height.
  int CountInView(const Frustum& view, float min_span) const;

  // A point near `eye`, and no lower, that is outside every body.
  glm::vec3 Outside(glm::vec3 eye) const;

 private:
  int size() const { return static_cast<int>(radius_.size()); }
  glm::vec3 Center(int i) const { return {x_[i], y_[i], z_[i]}; }

  std::vector<float> x_;
  std::vector<float> y_;
  std::vector<float> z_;
  std::vector<float> radius_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_CROWD_H_
