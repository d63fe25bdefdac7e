#include "common/geometry.h"

#include <cmath>
#include <numbers>

namespace eyebake {
namespace {

constexpr double kRadiansPerDegree = std::numbers::pi / 180;

// The Taylor series of cos x (`first_power` 0) or sin x (1), for |x| <= pi/4.
double Series(double x, int first_power) {
  double sum = 1;
  for (int n = 16 + first_power; n > first_power; n -= 2) {
    sum = 1 - sum * x * x / (n * (n - 1));
  }
  return first_power == 0 ? sum : sum * x;
}

// The sine of `angle` plus some right angles.
double ShiftedSine(Degrees angle, int right_angles) {
  const double degrees = Wrapped(angle).value();
  const double nearest = std::round(degrees / 90);
  const double rest = (degrees - 90 * nearest) * kRadiansPerDegree;
  const int quadrant = (static_cast<int>(nearest) + right_angles) & 3;
  const double size = Series(rest, quadrant % 2 == 0 ? 1 : 0);
  return quadrant < 2 ? size : 0 - size;
}

// For 0 <= x <= 1. Halving the angle twice makes the series converge quickly.
double AtanDegrees(double x) {
  for (int i = 0; i < 2; ++i) x /= 1 + std::sqrt(1 + x * x);
  double sum = 0;
  for (int n = 23; n >= 1; n -= 2) sum = 1.0 / n - x * x * sum;
  return 4 * x * sum / kRadiansPerDegree;
}

}  // namespace

double Sin(Degrees angle) { return ShiftedSine(angle, 0); }
double Cos(Degrees angle) { return ShiftedSine(angle, 1); }

Degrees Atan2(double y, double x) {
  const double rise = std::abs(y);
  const double run = std::abs(x);
  if (rise == 0 && run == 0) return Degrees(0);
  double angle =
      rise <= run ? AtanDegrees(rise / run) : 90 - AtanDegrees(run / rise);
  if (x < 0) angle = 180 - angle;
  return Degrees(y < 0 ? -angle : angle);
}

Degrees Wrapped(Degrees angle) {
  const double rest = angle.value() - 360 * std::floor(angle.value() / 360);
  return Degrees(rest >= 0 && rest < 360 ? rest : 0);
}

Degrees Turn(Degrees from, Degrees to) {
  return Wrapped(to - from + Degrees(180)) - Degrees(180);
}

Camera::Camera(Degrees heading, Degrees tilt, float scale, float convergence)
    : heading(heading), tilt(tilt), scale(scale), convergence(convergence) {
  const double sin_h = Sin(heading);
  const double cos_h = Cos(heading);
  const double sin_t = Sin(tilt);
  const double cos_t = Cos(tilt);
  right_ = {cos_h, sin_h, 0};
  down_ = {sin_h * sin_t, -cos_h * sin_t, -cos_t};
  forward_ = {-sin_h * cos_t, cos_h * cos_t, -sin_t};
}

}  // namespace eyebake
