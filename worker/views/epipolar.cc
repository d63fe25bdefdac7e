#include "worker/views/epipolar.h"

#include <algorithm>
#include <vector>

namespace eyebake {

EpipolarLines::EpipolarLines(Degrees turn, Degrees tilt, double convergence) {
  const Degrees half = Turn(Degrees(0), turn) * 0.5;
  const double sin_half = Sin(half);
  across_ = {sin_half * Sin(tilt), Cos(half)};
  // It is also the cosine of half the angle between the views' rays.
  const double length = std::max(glm::length(across_), 1e-6);
  across_ /= length;
  fan_ = convergence == 0 ? 0 : -convergence * sin_half * Cos(tilt) / length;
}

EpipolarLines EpipolarLines::Opposite() const {
  EpipolarLines other = *this;
  other.across_.x = -across_.x;
  other.fan_ = -fan_;
  return other;
}

const Outline::Corner& EpipolarLines::Extreme(const Outline& outline,
                                              glm::dvec2 shift,
                                              double end) const {
  if (fan_ == 0) return outline.Farthest(across_ * end);
  return *std::ranges::max_element(
      outline.corners, {}, [&](const Outline::Corner& corner) {
        return end * Level(glm::dvec2(corner.at) - shift);
      });
}

float EpipolarResidual(std::span<const Outline> outlines, Degrees tilt,
                       double convergence) {
  if (convergence == 0) return Residual(FindTangencies(outlines, tilt), 0);
  std::vector<Tangency> tangencies;
  for (size_t i = 0; i < outlines.size(); ++i) {
    for (const Outline& other : outlines.subspan(i + 1)) {
      const EpipolarLines lines(other.heading - outlines[i].heading, tilt,
                                convergence);
      for (const double end : {1.0, -1.0}) {
        const auto& here = lines.Extreme(outlines[i], {0, 0}, end);
        const auto& there = lines.Opposite().Extreme(other, {0, 0}, end);
        if (here.cut || there.cut) continue;
        tangencies.push_back(
            {.gap = static_cast<float>(lines.Gap(here.at, there.at))});
      }
    }
  }
  return Residual(tangencies, 0);
}

}  // namespace eyebake
