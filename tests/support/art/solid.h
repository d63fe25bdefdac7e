// Convex solids, from which test figures and the example units are built.

#ifndef EYEBAKE_TESTS_SUPPORT_ART_SOLID_H_
#define EYEBAKE_TESTS_SUPPORT_ART_SOLID_H_

#include <functional>
#include <glm/mat3x3.hpp>
#include <optional>
#include <vector>

#include "common/geometry.h"

namespace eyebake::art {

inline constexpr glm::vec3 kX(1, 0, 0);
inline constexpr glm::vec3 kY(0, 1, 0);
inline constexpr glm::vec3 kZ(0, 0, 1);

struct Material {
  // sRGB, from 0 to 1.
  glm::vec3 color{0.5F};
  float gloss = 0;
  // It takes the player's colour.
  bool team = false;
  // It is drawn in its own colour, whatever the light.
  bool unlit = false;
};

// The material at a point, given with its normal in the solid's own space.
using Pattern = std::function<Material(glm::vec3 point, glm::vec3 normal)>;

// The inside of some planes and of at most one ellipsoid or cylinder. It is
// shaped in its own space and then placed:
//
//   Solid::Box({20, 40, 10}).Chamfered(2).Turned(kX, Degrees(5)).At({0, 0, 9})
class Solid {
 public:
  struct Hit {
    // Along the ray; negative if it is behind the ray's start.
    float distance = 0;
    glm::vec3 normal{0};
  };

  // These are centred on their own origin.
  static Solid Box(glm::vec3 size);
  static Solid Ellipsoid(glm::vec3 radii);
  static Solid Ball(float radius) { return Ellipsoid(glm::vec3(radius)); }
  // Along z.
  static Solid Cylinder(float radius, float length);
  // A convex outline in (y, z), counter-clockwise, drawn out along x.
  static Solid Prism(const std::vector<glm::vec2>& outline, float width);
  // A cylinder between two points.
  static Solid Rod(glm::vec3 from, glm::vec3 to, float radius);

  // Without what lies beyond a plane of its own space.
  Solid Cut(glm::vec3 outward, glm::vec3 point) const;
  // The same, on both sides of x = 0.
  Solid CutBothSides(glm::vec3 outward, glm::vec3 point) const;
  // With the edges between its planes, so far, cut back by `width`.
  Solid Chamfered(float width) const;
  Solid Painted(Pattern pattern) const;
  Solid Painted(const Material& material) const;

  // Counter-clockwise about an axis through the unit's origin.
  Solid Turned(glm::vec3 axis, Degrees angle) const;
  Solid At(glm::vec3 offset) const;
  // With its z axis along the line, and its origin halfway.
  Solid Between(glm::vec3 from, glm::vec3 to) const;
  // Its mirror image in x = 0.
  Solid Flipped() const;

  // All of these work in unit space.
  std::optional<Hit> Intersect(glm::vec3 start, glm::vec3 direction) const;
  // Negative inside. It is exact over flat faces, and too small elsewhere.
  float Distance(glm::vec3 point) const;
  Material MaterialAt(glm::vec3 point, glm::vec3 normal) const;
  // No point p of the solid has a larger dot(p, direction).
  float Reach(glm::vec3 direction) const;

 private:
  struct Plane {
    glm::vec3 outward;
    float offset;
  };

  Solid Transformed(const glm::mat3& transform) const;
  glm::vec3 OwnPoint(glm::vec3 point) const {
    return (point - origin_) * axes_;
  }

  std::vector<Plane> planes_;
  // Zero along a cylinder's axis, and all zero if nothing is round.
  glm::vec3 inverse_radii_{0};
  // Half the size of a box about its own origin that holds it.
  glm::vec3 extent_{0};
  glm::mat3 axes_{1};
  glm::vec3 origin_{0};
  Pattern pattern_;
};

// A unit in one pose: the union of its solids, in unit space.
using Figure = std::vector<Solid>;

// Adds `solid` and its mirror image.
void AddPair(const Solid& solid, Figure& figure);

Figure Moved(Figure figure, glm::vec3 offset);

}  // namespace eyebake::art

#endif  // EYEBAKE_TESTS_SUPPORT_ART_SOLID_H_
