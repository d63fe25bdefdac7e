#include "worker/film/particles.h"

#include <algorithm>
#include <cmath>

#include "worker/film/noise.h"
#include "worker/film/tile.h"

namespace eyebake {
namespace {

// A thinner sprite would flicker, so it is drawn this wide and fainter.
constexpr float kThinnestPixels = 1.1f;
constexpr float kFaintest = 0.01f;
// In a puff's radii.
constexpr float kBillowPeriod = 7;

// The first channel is the billows, and the second their slope toward the sky.
const Tile& BillowTile() {
  static const Tile tile([](glm::vec2 at) {
    constexpr Octaves kBillows = {9, 10, 3, 0.55f};
    const float here = Noise(at, kBillows);
    return Float4{here, Noise(at + glm::vec2(0, 0.02f), kBillows) - here, 0, 0};
  });
  return tile;
}

}  // namespace

ParticleLayer::ParticleLayer(const Lens& lens,
                             std::span<const FilmEffect> effects) {
  std::vector<Particle> particles;
  for (const FilmEffect& effect : effects) AddParticles(effect, particles);
  for (const Particle& particle : particles) {
    const glm::vec3 head = lens.Project(particle.head);
    const glm::vec3 tail = lens.Project(particle.tail);
    const float nearness = std::max(head.z, tail.z);
    const float true_radius = particle.radius * nearness * lens.focal();
    const float radius = std::max(true_radius, kThinnestPixels);
    // One that would swallow the camera fades instead.
    const float opacity = particle.opacity * true_radius / radius *
                          Ease(0.6f, 0.25f, particle.radius * nearness);
    if (head.z == 0 || tail.z == 0 || !(opacity > kFaintest)) continue;

    const glm::vec3 low = glm::min(head, tail) - radius;
    const glm::vec3 high = glm::max(head, tail) + radius;
    const float fog = Fog(1 / nearness);
    const Sprite sprite{
        .head = head,
        .to_tail = tail - head,
        .radius = radius,
        .columns = PixelRange::Covering(low.x, high.x, lens.width()),
        .rows = PixelRange::Covering(low.y, high.y, lens.height()),
        .nearness = nearness,
        .softness = 1 / (nearness * nearness * particle.radius),
        .color = Mix(particle.color, particle.puff > 0 ? kHaze : Color{}, fog),
        .opacity = opacity,
        .puff = particle.puff};
    if (!sprite.columns.empty() && !sprite.rows.empty()) {
      sprites_.push_back(sprite);
    }
  }
  std::ranges::stable_sort(sprites_, {}, &Sprite::nearness);
}

void ParticleLayer::Apply(int y, std::span<const float> nearness,
                          std::span<Color> pixels) const {
  for (const Sprite& sprite : sprites_) {
    if (y < sprite.rows.begin || y >= sprite.rows.end) continue;
    const float below_head = static_cast<float>(y) + 0.5f - sprite.head.y;
    (sprite.puff > 0 ? DrawPuff : DrawLight)(sprite, below_head, nearness,
                                             pixels);
  }
}

void ParticleLayer::DrawLight(const Sprite& sprite, float y,
                              std::span<const float> nearness,
                              std::span<Color> pixels) {
  const glm::vec2 streak = sprite.to_tail;
  const float per_length = 1 / std::max(glm::dot(streak, streak), 1e-6f);
  const float per_area = 1 / (sprite.radius * sprite.radius);
  for (int x = sprite.columns.begin; x < sprite.columns.end; ++x) {
    const glm::vec2 at(static_cast<float>(x) + 0.5f - sprite.head.x, y);
    const float along = Saturate(glm::dot(at, streak) * per_length);
    const glm::vec2 off = at - along * streak;
    const float core = 1 - glm::dot(off, off) * per_area;
    if (core <= 0) continue;
    const float clear =
        Saturate(1 + (sprite.nearness - nearness[x]) * sprite.softness);
    pixels[x] += sprite.color * (sprite.opacity * core * core * core * clear *
                                 (1 - 0.8f * along));
  }
}

void ParticleLayer::DrawPuff(const Sprite& sprite, float y,
                             std::span<const float> nearness,
                             std::span<Color> pixels) {
  const float step = 1 / sprite.radius;
  const float down = y * step;
  const float half = sprite.radius * std::sqrt(Saturate(1 - down * down));
  const auto span =
      PixelRange::Covering(sprite.head.x - half, sprite.head.x + half,
                           static_cast<int>(pixels.size()));
  if (span.empty()) return;
  const float left =
      (static_cast<float>(span.begin) + 0.5f - sprite.head.x) * step;
  TileRow billows;
  BillowTile().Read(
      {.start = {left + 97 * sprite.puff, down + 41 * sprite.puff},
       .step = {step, 0}},
      kBillowPeriod, std::span(billows).first(span.end - span.begin));
  for (int x = span.begin; x < span.end; ++x) {
    const float across = left + static_cast<float>(x - span.begin) * step;
    const float core = 1 - across * across - down * down;
    const Float4 billow = billows[x - span.begin];
    const float body = Saturate(core * (1.7f + 1.6f * billow[0]) - 0.3f);
    const float clear =
        Saturate(0.8f + (sprite.nearness - nearness[x]) * sprite.softness);
    const float light = 1 + 0.7f * billow[1] - 0.14f * down;
    pixels[x] =
        Mix(pixels[x], sprite.color * light, sprite.opacity * body * clear);
  }
}

}  // namespace eyebake
