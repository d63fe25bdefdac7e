// Angles and the camera.
//
// Unit space:  x right, y forward, z up, in art pixels. The origin is the point
//              of the turning axis that is drawn at the pivot.
// Frame space: x right and y down from the pivot; z ("w") along the line of
//              sight, larger is farther. A pixel's centre is at +0.5.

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

// The size of that turn, in degrees.
inline double Apart(Degrees a, Degrees b) {
  return glm::abs(Turn(a, b).value());
}

// Looks at a unit that faces `heading`, from `tilt` above the horizon.
class Camera {
 public:
  // `scale` is the frame's pixels to one of unit space, at the origin.
  // `convergence` is one over the eye's distance from there, and so 0 for an
  // orthographic camera.
  Camera(Degrees heading, Degrees tilt, float scale = 1, float convergence = 0);

  glm::vec3 FrameFromUnit(glm::vec3 point) const {
    const glm::vec3 seen = FrameDirection(point);
    return {glm::vec2(seen) * Magnification(seen.z), seen.z};
  }
  glm::vec3 UnitFromFrame(glm::vec3 point) const {
    return UnitDirection(
        {glm::vec2(point) * ((1 + point.z * convergence) / scale), point.z});
  }
  // These turn a direction, such as a normal, and keep its length.
  glm::vec3 FrameDirection(glm::vec3 v) const {
    return {glm::dot(right_, v), glm::dot(down_, v), glm::dot(forward_, v)};
  }
  glm::vec3 UnitDirection(glm::vec3 v) const {
    return right_ * v.x + down_ * v.y + forward_ * v.z;
  }
  // The direction of the ray that passes through a point of unit space.
  glm::vec3 Ray(glm::vec3 point = glm::vec3(0)) const {
    if (convergence == 0) return forward_;
    return glm::normalize(forward_ + point * convergence);
  }

  Degrees heading;
  Degrees tilt;
  float scale;
  float convergence;

 private:
  float Magnification(float w) const {
    // What lies at the eye or behind it is merely drawn large.
    constexpr float kNearest = 0.1F;
    return convergence == 0 ? scale
                            : scale / glm::max(1 + w * convergence, kNearest);
  }

  glm::vec3 right_;
  glm::vec3 down_;
  glm::vec3 forward_;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_GEOMETRY_H_
