#include "worker/reconstruct/one_view/block.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace eyebake {
glm::vec2 Block::SizeAt(float z) const {
  const float up = glm::clamp((z - low) / (high - low), 0.0F, 1.0F);
  return glm::mix(
      base, top,
      bulge == 0 ? up : glm::mix(up, 1 - std::sqrt(1 - up * up), bulge));
}

float Block::Distance(glm::vec3 point) const {
  constexpr float kStep = 0.25F;
  const float z = glm::clamp(point.z, low, high);
  const glm::vec2 size = glm::max(SizeAt(z), 0.05F);
  const glm::vec2 slope =
      (SizeAt(z + kStep) - SizeAt(z - kStep)) /
      (std::min(z + kStep, high) - std::max(z - kStep, low));
  const glm::vec2 slant = glm::sqrt(1.0F + slope * slope);
  const glm::vec2 aside = glm::abs(glm::vec2(point) - centre);
  glm::vec2 past = (aside - size) / slant;
  if (round) {
    const float length = glm::length(aside);
    past = glm::vec2(length - length / (glm::length(aside / size) + 1e-6F)) *
           2.0F / (slant.x + slant.y);
    if (length < 1e-3F) past = -size;
  }
  return std::max({past.x, past.y, low - point.z, point.z - high});
}

float Block::Volume() const {
  // By Simpson's rule.
  const glm::vec2 middle = SizeAt((low + high) / 2);
  return (round ? 3.14F : 4) * (high - low) *
         (base.x * base.y + 4 * middle.x * middle.y + top.x * top.y) / 6;
}

std::vector<glm::vec3> Block::Corners() const {
  // A twelve-sided polygon with a circle's area.
  constexpr glm::vec2 kRound[] = {
      {0.988F, 0.265F}, {0.724F, 0.724F}, {0.265F, 0.988F}};
  constexpr glm::vec2 kSquare[] = {{1, 1}};
  std::vector<glm::vec3> corners;
  corners.reserve(48);
  for (const float up : {0.0F, 0.5F, 0.85F, 1.0F}) {
    if (bulge == 0 && up != 0 && up != 1) continue;
    const float z = glm::mix(low, high, up);
    const glm::vec2 size = SizeAt(z);
    for (const glm::vec2 corner :
         round ? std::span<const glm::vec2>(kRound) : kSquare) {
      for (const glm::vec2 side : {glm::vec2(1, 1), {-1, 1}, {1, -1}, {-1, -1}})
        corners.emplace_back(centre + corner * side * size, z);
    }
  }
  return corners;
}

float DistanceTo(std::span<const Block> blocks, glm::vec3 point) {
  constexpr float kFar = 16;
  float nearest = kFar;
  for (const Block& block : blocks) {
    const glm::vec2 past = glm::abs(glm::vec2(point) - block.centre) -
                           glm::max(block.base, block.top);
    const float from_box =
        std::max({past.x, past.y, block.low - point.z, point.z - block.high});
    if (from_box < nearest)
      nearest = std::min(nearest, std::max(from_box, block.Distance(point)));
  }
  return nearest;
}

}  // namespace eyebake
