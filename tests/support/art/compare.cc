#include "tests/support/art/compare.h"

#include <algorithm>
#include <cmath>

namespace eyebake::art {
namespace {

constexpr int kFaintAlpha = 12;

Rgba PixelOrClear(const Image<Rgba>& image, glm::ivec2 at) {
  return image.Contains(at.x, at.y) ? image(at.x, at.y) : Rgba{};
}

glm::dvec3 OnGrey(Rgba pixel) {
  return glm::mix(glm::dvec3(0.5),
                  glm::dvec3(pixel.r, pixel.g, pixel.b) / 255.0,
                  pixel.a / 255.0);
}

}  // namespace

Likeness Compare(const Frame& a, const Frame& b) {
  const glm::ivec2 b_in_a = glm::round(a.pivot - b.pivot);
  const glm::ivec2 low = glm::min(b_in_a, 0);
  const glm::ivec2 high =
      glm::max(glm::ivec2(a.color.width(), a.color.height()),
               glm::ivec2(b.color.width(), b.color.height()) + b_in_a);
  double both = 0;
  double either = 0;
  double error = 0;
  int covered = 0;
  for (glm::ivec2 at = low; at.y < high.y; ++at.y) {
    for (at.x = low.x; at.x < high.x; ++at.x) {
      const Rgba first = PixelOrClear(a.color, at);
      const Rgba second = PixelOrClear(b.color, at - b_in_a);
      both += std::min(first.a, second.a);
      either += std::max(first.a, second.a);
      if (std::max(first.a, second.a) <= kFaintAlpha) continue;
      const glm::dvec3 difference = OnGrey(first) - OnGrey(second);
      error += glm::dot(difference, difference) / 3;
      ++covered;
    }
  }
  return {.iou = either > 0 ? both / either : 1,
          .psnr = -10 * std::log10(error / std::max(covered, 1) + 1e-10)};
}

}  // namespace eyebake::art
