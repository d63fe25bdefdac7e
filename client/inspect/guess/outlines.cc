#include "client/inspect/guess/outlines.h"

#include <algorithm>

#include "common/sprite.h"

namespace eyebake {
namespace {

double Difference(const Image<Rgba>& a, const Image<Rgba>& b, bool mirrored) {
  const Rect in_a = CoveredBounds(a);
  const Rect in_b = CoveredBounds(b);
  const glm::ivec2 size(std::max(in_a.width, in_b.width),
                        std::max(in_a.height, in_b.height));
  const Image<Rgba> left =
      a.Crop({in_a.x - (size.x - in_a.width) / 2, in_a.y, size.x, size.y});
  const Image<Rgba> right =
      b.Crop({in_b.x - (size.x - in_b.width) / 2, in_b.y, size.x, size.y});
  double sum = 0;
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const Rgba p = left(x, y);
      const Rgba q = right(mirrored ? size.x - 1 - x : x, y);
      sum += (p.a >= kSolidAlpha) != (q.a >= kSolidAlpha);
    }
  }
  return sum;
}

}  // namespace

std::vector<glm::vec2> Outline(const Image<Rgba>& image) {
  std::vector<glm::vec2> points;
  const auto is_solid = [](Rgba pixel) { return pixel.a >= kSolidAlpha; };
  for (int y = 0; y < image.height(); ++y) {
    const std::span<const Rgba> row = image.row(y);
    const auto first = std::find_if(row.begin(), row.end(), is_solid);
    if (first == row.end()) continue;
    const auto last = std::find_if(row.rbegin(), row.rend(), is_solid);
    points.emplace_back(first - row.begin(), y);
    points.emplace_back(row.rend() - last - 1, y);
  }
  return points;
}

double OutlineDifference(const Image<Rgba>& a, const Image<Rgba>& b) {
  return Difference(a, b, /*mirrored=*/false);
}

double MirrorDifference(const Image<Rgba>& a, const Image<Rgba>& b) {
  return Difference(a, b, /*mirrored=*/true);
}

}  // namespace eyebake
