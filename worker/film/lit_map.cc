#include "worker/film/lit_map.h"

#include <vector>

#include "worker/film/ground_tiles.h"
#include "worker/film/hill_light.h"

namespace eyebake {
namespace {

// A smaller map is enlarged, to have room for the light.
constexpr int kLeastSide = 512;
constexpr float kPatchContrast = 0.14f;

// A map says nothing of what it shows, so its colours must.
float CoverFor(Color color) {
  const float green = color[1] - std::max(0.92f * color[0], color[2]);
  const float blue = color[2] - std::max(1.25f * color[0], 0.85f * color[1]);
  return Saturate(green * (1.0f / 14)) - Saturate((blue - 8) * (1.0f / 20));
}

}  // namespace

Image<Rgba> LitMap(const Image<Rgba>& map, const MipMap* light, glm::vec2 size,
                   float detail) {
  Image<Rgba> lit(std::max(map.width(), kLeastSide),
                  std::max(map.height(), kLeastSide));
  const glm::vec2 texel = 1.0f / glm::vec2(lit.width(), lit.height());
  const bool enlarged = lit.pixels().size() > map.pixels().size();
  const PropTexture source = enlarged ? PropTexture(map, {}) : PropTexture();
  std::vector<Float4> lands(lit.width());
  std::vector<Color> lights(lit.width(), Splat(kPlainLight));
  for (int y = 0; y < lit.height(); ++y) {
    const auto uv = [&](int x) { return (glm::vec2(x, y) + 0.5f) * texel; };
    LandTile().Read({.start = uv(0) * size,
                     .step = {texel.x * size.x, 0},
                     .footprint = texel.x * size.x},
                    kLandPeriod, lands);
    if (light != nullptr) {
      const MipMap::Sampler sampler = light->SamplerFor(1);
      ReadSparsely(
          1 / (texel.x * light->size().x),
          [&](int x) { return sampler.At(uv(x)); }, lights);
    }
    for (int x = 0; x < lit.width(); ++x) {
      const Color color = enlarged ? source.At(uv(x)) : Unpack(map(x, y));
      const float gain = kLitMapLevel / kPlainLight *
                         (1 + kPatchContrast * detail * lands[x][kTone]);
      lit(x, y) = std::bit_cast<Rgba>(Pack(color * lights[x] * gain + 0.5f));
      lit(x, y).a = static_cast<uint8_t>(127.5f * (CoverFor(color) + 1));
    }
  }
  return lit;
}

}  // namespace eyebake
