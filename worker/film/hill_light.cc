#include "worker/film/hill_light.h"

#include <algorithm>
#include <bit>

namespace eyebake {
namespace {

// Every job lights the whole map, so this bounds that time.
constexpr int kMaxSide = 512;

// What the sky alone gives, of what a plain gets.
constexpr Color kSkyShare = {0.52f, 0.55f, 0.66f, 0};
// A low sun would blind on the slopes that face it.
constexpr float kBrightestSlope = 1.7f;
// A shadow's edge is soft over this much of the slope to the sun.
constexpr float kPenumbra = 0.12f;

// From 0 in a hill's shadow to 1.
float Sunlit(const HeightField& ground, glm::vec2 point, float step,
             glm::vec3 sun) {
  const glm::vec2 way =
      glm::vec2(sun) / std::max(glm::length(glm::vec2(sun)), 1e-3f);
  const float rise = sun.z / std::max(glm::length(glm::vec2(sun)), 1e-3f);
  const float height = ground.At(point);
  constexpr int kMaxSteps = 24;
  float steepest = 0;
  float distance = step;
  for (int i = 0; i < kMaxSteps &&
                  height + distance * (rise - kPenumbra) < ground.highest();
       ++i, distance = 1.25f * distance + step) {
    steepest = std::max(
        steepest, (ground.At(point + distance * way) - height) / distance);
  }
  return Ease(rise + kPenumbra, std::max(rise - kPenumbra, 0.0f), steepest);
}

}  // namespace

Image<Rgba> LightHills(const HeightField& ground, const Area& area,
                       glm::vec3 sun) {
  // A coarse grid of heights still has shadows with shape.
  const glm::ivec2 size = glm::min(
      4 * glm::ivec2(ground.heights().width(), ground.heights().height()),
      kMaxSide);
  const glm::vec2 texel = area.size() / glm::vec2(size);
  // Wide enough to smooth the steps of 8-bit heights.
  const glm::vec2 reach = glm::max(1.5f * texel, ground.cell());
  Image<Rgba> light(size.x, size.y);
  for (int y = 0; y < size.y; ++y) {
    for (int x = 0; x < size.x; ++x) {
      const glm::vec2 point =
          glm::vec2(area.low.x, area.high.y) +
          texel * (glm::vec2(x, -y) + glm::vec2(0.5f, -0.5f));
      const glm::vec3 normal =
          glm::normalize(glm::vec3(-ground.Slope(point, {1, 0}, reach.x),
                                   -ground.Slope(point, {0, 1}, reach.y), 1));
      const float sunlit =
          Sunlit(ground, point, std::min(reach.x, reach.y), sun);
      const float direct = sunlit * std::clamp(glm::dot(normal, sun) / sun.z,
                                               0.0f, kBrightestSlope);
      light(x, y) = std::bit_cast<Rgba>(
          Pack(kPlainLight * (kSkyShare * (0.7f + 0.3f * normal.z) +
                              (1 - kSkyShare) * direct) +
               0.5f));
      light(x, y).a = static_cast<uint8_t>(255 * sunlit);
    }
  }
  return light;
}

}  // namespace eyebake
