// Angles and the orthographic camera.
//
// Unit space:  x right, y forward, z up, in art pixels. The origin is the point
//              of the turning axis that is drawn at the pivot.
// Frame space: x right and y down from the pivot; z ("w") along the view ray,
//              larger is farther. A pixel's centre is at +0.5.

#ifndef EYEBAKE_COMMON_GEOMETRY_H_
#define EYEBAKE_COMMON_GEOMETRY_H_

#include <compare>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

namespace eyebake {

// A heading runs clockwise from north, which faces up the screen. A tilt is the
// camera's elevation above the horizon.
class Degrees {
 public:
  constexpr Degrees() = default;
  constexpr explicit Degrees(double value) : value_(value) {}

  constexpr double value() const { return value_; }

  friend constexpr auto operator<=>(Degrees, Degrees) = default;
  friend constexpr Degrees operator-(Degrees a) { return Degrees(-a.value_); }
  friend constexpr Degrees operator+(Degrees a, Degrees b) {
    return Degrees(a.value_ + b.value_);
  }
  friend constexpr Degrees operator-(Degrees a, Degrees b) {
    return Degrees(a.value_ - b.value_);
  }
  friend constexpr Degrees operator*(Degrees a, double factor) {
    return Degrees(a.value_ * factor);
  }

 private:
  double value_ = 0;
};

// C libraries differ in the last bit of their trigonometry, and every worker
// must bake the same bytes. These use IEEE arithmetic alone.
double Sin(Degrees angle);
double Cos(Degrees angle);
Degrees Atan2(double y, double x);

// The same direction, in [0, 360).
Degrees Wrapped(Degrees angle);

// The shorter turn from `from` to `to`, in [-180, 180).
Degrees Turn(Degrees from, Degrees to);

// Looks at a unit that faces `heading`, from `tilt` above the horizon.
struct Camera {
  Camera(Degrees heading, Degrees tilt);

  glm::vec3 FrameFromUnit(glm::vec3 point) const {
    return {glm::dot(right, point), glm::dot(down, point),
            glm::dot(ray, point)};
  }
  glm::vec3 UnitFromFrame(glm::vec3 point) const {
    return right * point.x + down * point.y + ray * point.z;
  }

  Degrees heading;
  Degrees tilt;
  // The axes of frame space, in unit space.
  glm::vec3 right;
  glm::vec3 down;
  glm::vec3 ray;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_GEOMETRY_H_
