#include "client/inspect/guess/alignment.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <vector>

namespace eyebake {
namespace {

// In reading order.
std::vector<glm::ivec2> SolidPixels(const Image<Rgba>& image) {
  std::vector<glm::ivec2> points;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image(x, y).a >= kSolidAlpha) points.emplace_back(x, y);
    }
  }
  return points;
}

glm::dvec2 Centroid(const std::vector<glm::ivec2>& points) {
  glm::dvec2 sum{0};
  for (const glm::ivec2 point : points) sum += glm::dvec2(point) + 0.5;
  return sum / static_cast<double>(points.size());
}

double Mismatch(const Image<Rgba>& frame, const Image<Rgba>& reference,
                const std::vector<glm::ivec2>& points, glm::ivec2 shift) {
  constexpr size_t kSamples = 400;
  // Colours this far apart have nothing to do with each other.
  constexpr double kUnlike = 192;
  double sum = 0;
  int count = 0;
  for (size_t i = 0; i < points.size();
       i += points.size() / kSamples + 1, ++count) {
    const Rgba a = reference(points[i].x, points[i].y);
    const glm::ivec2 at = points[i] + shift;
    const Rgba b = frame.Contains(at.x, at.y) ? frame(at.x, at.y) : Rgba{};
    const int apart =
        std::abs(a.r - b.r) + std::abs(a.g - b.g) + std::abs(a.b - b.b);
    sum += b.a < kSolidAlpha ? 1 : std::min(apart / kUnlike, 1.0);
  }
  return sum / count;
}

}  // namespace

Alignment Align(const Image<Rgba>& frame, const Image<Rgba>& reference) {
  constexpr int kSteps = 6;
  const std::vector<glm::ivec2> points = SolidPixels(reference);
  const std::vector<glm::ivec2> others = SolidPixels(frame);
  if (points.empty() || others.empty()) return {};
  Alignment best{glm::round(Centroid(others) - Centroid(points))};
  // From coarse to fine, reaching a quarter of the unit's size at first.
  const int size = static_cast<int>(std::sqrt(points.size()));
  for (int step = size / (4 * kSteps) + 1; step > 0; step /= 2) {
    const glm::ivec2 centre = best.shift;
    for (int y = -kSteps; y <= kSteps; ++y) {
      for (int x = -kSteps; x <= kSteps; ++x) {
        const glm::ivec2 shift = centre + step * glm::ivec2(x, y);
        const double mismatch = Mismatch(frame, reference, points, shift);
        if (mismatch < best.mismatch) best = {shift, mismatch};
      }
    }
  }
  return best;
}

glm::ivec2 GuessPivot(const Cells& directions) {
  // The sine of a usual tilt, by which the ground is foreshortened.
  constexpr double kGroundScale = 0.6;
  glm::dvec2 sum{0};
  int count = 0;
  for (const Image<Rgba>& frame : directions) {
    const std::vector<glm::ivec2> points = SolidPixels(frame);
    if (points.empty()) continue;
    // The lowest quarter is taken for what it stands on.
    const auto [left, right] = std::ranges::minmax_element(
        points.begin() + std::ssize(points) * 3 / 4, points.end(), {},
        [](glm::ivec2 point) { return point.x; });
    sum += glm::dvec2(
        Centroid(points).x,
        points.back().y + 1 - kGroundScale * (right->x - left->x) / 2);
    ++count;
  }
  return glm::round(sum / static_cast<double>(std::max(count, 1)));
}

}  // namespace eyebake
