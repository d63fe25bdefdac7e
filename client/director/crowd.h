// The bodies that can get in a camera's way at one moment.

#ifndef EYEBAKE_CLIENT_DIRECTOR_CROWD_H_
#define EYEBAKE_CLIENT_DIRECTOR_CROWD_H_

#include <optional>
#include <span>
#include <vector>

#include "client/director/surroundings.h"

namespace eyebake {

// A body is known by its place among the units given; kNobody is none. Queries
// test the bodies in loops that the compiler vectorises.
class Crowd {
 public:
  static constexpr int kNobody = -1;

  // Hidden and dead units count too: they may be cloaked, or wrecks.
  // `surroundings` must outlive it.
  explicit Crowd(std::span<const Unit> units,
                 const Surroundings& surroundings = Surroundings::Bare());

  // Spares later queries the bodies that are far from them. It is worth its
  // time if there will be many.
  void Sort();

  // Whether the surroundings, or a body other than `except`, are on the line
  // between the points, or graze it.
  bool Blocks(glm::vec3 eye, glm::vec3 point, int except) const;

  // Whether a body other than `except` has its centre within so many of its own
  // radii of `eye`.
  bool AnyNear(glm::vec3 eye, float radii, int except) const;

  // Whether an obstacle or a building is within so many of its skins of `eye`.
  bool AnyWallNear(glm::vec3 eye, float skins) const;

  // Roughly how many are in the picture, spanning `min_span` of its height.
  int CountInView(const Frustum& view, float min_span) const;

  // A point near `eye`, and no lower, that is outside every body and obstacle,
  // and at least `clearance` above the ground.
  glm::vec3 Outside(glm::vec3 eye, float clearance = 0) const;

 private:
  struct Building {
    Box box;
    int body;
  };

  // The columns' entries [begin, end).
  struct Range {
    int begin;
    int end;
  };

  // It holds every body within so many of its radii of the line.
  Range Near(glm::vec3 one, glm::vec3 other, float radii) const;
  // Calls `visit` with each box that may be near `eye`.
  template <typename Visit>
  void ForEachBox(glm::vec3 eye, Visit visit) const;
  int size() const { return static_cast<int>(radius_.size()); }
  glm::vec3 Center(int i) const { return {x_[i], y_[i], z_[i]}; }

  std::vector<float> x_;
  std::vector<float> y_;
  std::vector<float> z_;
  std::vector<float> radius_;
  std::vector<int> body_;
  // Once they are sorted: by x or by y, the largest radius and the highest
  // centre.
  std::optional<int> axis_;
  float largest_ = 0;
  float highest_ = 0;
  std::vector<Building> buildings_;
  const Surroundings* surroundings_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_CROWD_H_
