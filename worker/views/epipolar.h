// The epipolar geometry of two views of a turntable, in perspective or not.
//
// The planes through both eyes cut each frame along lines. A point of the unit
// lies in one such plane, so both views must give it the same "level": the
// plane's height over the axis's origin, in pixels.

#ifndef EYEBAKE_WORKER_VIEWS_EPIPOLAR_H_
#define EYEBAKE_WORKER_VIEWS_EPIPOLAR_H_

#include <span>

#include "common/geometry.h"
#include "worker/views/outline.h"

namespace eyebake {

// One view's epipolar lines. Points are from its pivot.
class EpipolarLines {
 public:
  // The other view's heading is `turn` further on, and not the same.
  EpipolarLines(Degrees turn, Degrees tilt, double convergence);

  // Those of the other view.
  EpipolarLines Opposite() const;

  double Level(glm::dvec2 point) const {
    return glm::dot(point, across_) / Spacing(point);
  }
  // The pixels between two lines that are one level apart.
  double Spacing(glm::dvec2 point) const {
    // Keeps clear of the epipole, where the lines meet.
    constexpr double kLeast = 0.2;
    return glm::max(1 + fan_ * glm::dot(point, Along()), kLeast);
  }
  // The point that lies so far along the line of a level.
  glm::dvec2 Point(double along, double level) const {
    return Along() * along + across_ * (level * (1 + fan_ * along));
  }

  // The corner of the highest level, if `end` is 1, or of the lowest, if it is
  // -1. The true pivot is `shift` from the outline's.
  const Outline::Corner& Extreme(const Outline& outline, glm::dvec2 shift,
                                 double end) const;

  // How far a point of this view and one of the other are from showing the same
  // point of the unit, in pixels.
  double Gap(glm::dvec2 here, glm::dvec2 there) const {
    const EpipolarLines other = Opposite();
    return (Level(here) - other.Level(there)) *
           (Spacing(here) + other.Spacing(there)) / 2;
  }

 private:
  glm::dvec2 Along() const { return {across_.y, -across_.x}; }

  glm::dvec2 across_;
  // How fast the lines draw apart.
  double fan_;
};

// Residual() of outlines that are centred on the axis, for any perspective.
float EpipolarResidual(std::span<const Outline> outlines, Degrees tilt,
                       double convergence);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_EPIPOLAR_H_
