#include "worker/views/edges.h"

#include <algorithm>
#include <cmath>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

// Roots even out the contrast of dark paint and light. The outline is an edge
// whatever lies within it.
glm::vec4 Tone(Rgba pixel) {
  const glm::vec4 value = Channels(pixel) / 255.0F;
  return {glm::sqrt(glm::vec3(value)) * value.a, value.a};
}

}  // namespace

Image<Edge> FindEdges(const Image<Rgba>& color) {
  // The change in tone across an edge of half weight.
  constexpr float kContrast = 0.12F;
  const Image<glm::vec4> tones = MapPixels(color, Tone);
  // The products xx, yy and xy of Scharr's gradients.
  Image<glm::vec3> tensors(color.width(), color.height(), glm::vec3(0));
  ForEachPixel(color, [&](int x, int y) {
    const auto at = [&](int u, int v) {
      return tones(glm::clamp(x + u, 0, color.width() - 1),
                   glm::clamp(y + v, 0, color.height() - 1));
    };
    glm::vec4 across(0);
    glm::vec4 down(0);
    for (int i = -1; i <= 1; ++i) {
      const float share = i == 0 ? 0.625F : 0.1875F;
      across += (at(1, i) - at(-1, i)) * share;
      down += (at(i, 1) - at(i, -1)) * share;
    }
    tensors(x, y) = {glm::dot(across, across), glm::dot(down, down),
                     glm::dot(across, down)};
  });
  const Image<glm::vec3> around = BoxSums(tensors, 1);
  Image<Edge> edges(color.width(), color.height());
  ForEachPixel(color, [&](int x, int y) {
    const glm::vec3 sum = around(x, y);
    const float spread = glm::length(glm::vec2(sum.x - sum.y, 2 * sum.z));
    if (spread < 1e-6F) return;
    const float cosine = (sum.y - sum.x) / spread;
    const float contrast = std::sqrt(tensors(x, y).x + tensors(x, y).y);
    edges(x, y) = {
        {std::sqrt(std::max(1 + cosine, 0.0F) / 2),
         std::copysign(std::sqrt(std::max(1 - cosine, 0.0F) / 2), -sum.z)},
        Squashed(contrast, kContrast) * spread / (sum.x + sum.y)};
  });
  return edges;
}

}  // namespace eyebake
