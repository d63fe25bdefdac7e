#include "worker/film/particles.h"

#include <algorithm>
#include <cmath>

#include "worker/film/emitter.h"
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

EffectPicture::EffectPicture(Image<Rgba> picture, bool glows)
    : texels([&] {
        for (Rgba& pixel : picture.pixels()) {
          const uint8_t alpha = pixel.a;
          pixel = std::bit_cast<Rgba>(
              Pack(Unpack(pixel) * (alpha / 255.0f) + 0.5f));
          pixel.a = glows ? 0 : alpha;
        }
        return std::move(picture);
      }()) {}

ParticleLayer::ParticleLayer(const Lens& lens, const Landscape& landscape,
                             std::span<const EffectPicture> pictures,
                             std::span<const FilmEffect> effects) {
  const Atmosphere& air = landscape.air();
  std::vector<Particle> particles;
  for (const FilmEffect& effect : effects) {
    if (effect.kind == FilmEffect::Kind::kSprite) {
      AddPicture(lens, air, effect, pictures[effect.sprite].texels);
    }
    AddParticles(effect, landscape.heights().At(effect.position), air.tint,
                 particles);
  }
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
    const float fog = air.Fog(1 / nearness);
    const Sprite sprite{
        .head = head,
        .to_tail = tail - head,
        .radius = radius,
        .columns = PixelRange::Covering(low.x, high.x, lens.width()),
        .rows = PixelRange::Covering(low.y, high.y, lens.height()),
        .nearness = nearness,
        .softness = 1 / (nearness * nearness * particle.radius),
        .color =
            Mix(particle.color, particle.puff > 0 ? air.haze : Color{}, fog),
        .opacity = opacity,
        .puff = particle.puff};
    if (!sprite.columns.empty() && !sprite.rows.empty()) {
      sprites_.push_back(sprite);
    }
  }
  std::ranges::stable_sort(sprites_, {}, &Sprite::nearness);
}

void ParticleLayer::AddPicture(const Lens& lens, const Atmosphere& air,
                               const FilmEffect& effect,
                               const MipMap& picture) {
  const glm::vec3 middle = lens.Project(effect.position);
  const float texel_pixels = effect.size * middle.z * lens.focal();
  const float reach = glm::length(picture.size()) / 2;
  const float radius = reach * texel_pixels;
  if (!(radius > kFaintest)) return;
  // A short step, since its end may be behind the camera.
  const glm::vec3 path = effect.end - effect.position;
  const glm::vec2 ahead(
      lens.Project(
          effect.position +
          path * (0.05f / (middle.z * std::max(glm::length(path), 1e-3f)))) -
      middle);
  const glm::vec2 right =
      glm::length(ahead) > kFaintest ? glm::normalize(ahead) : glm::vec2(1, 0);
  sprites_.push_back(
      Sprite{.head = middle,
             .to_tail = right / texel_pixels,
             .radius = radius,
             .columns = PixelRange::Covering(middle.x - radius,
                                             middle.x + radius, lens.width()),
             .rows = PixelRange::Covering(middle.y - radius, middle.y + radius,
                                          lens.height()),
             .nearness = middle.z,
             .softness = 1 / (middle.z * middle.z * reach * effect.size),
             .opacity = (1 - air.Fog(1 / middle.z)) *
                        Ease(1, 0.5f, reach * effect.size * middle.z),
             .picture = &picture});
}

void ParticleLayer::Apply(int y, std::span<const float> nearness,
                          std::span<Color> pixels) const {
  for (const Sprite& sprite : sprites_) {
    if (y < sprite.rows.begin || y >= sprite.rows.end) continue;
    const float below_head = static_cast<float>(y) + 0.5f - sprite.head.y;
    const auto draw = sprite.picture != nullptr ? DrawPicture
                      : sprite.puff > 0         ? DrawPuff
                                                : DrawLight;
    draw(sprite, below_head, nearness, pixels);
  }
}

void ParticleLayer::DrawPicture(const Sprite& sprite, float y,
                                std::span<const float> nearness,
                                std::span<Color> pixels) {
  const glm::vec2 right = sprite.to_tail;
  // One that points left is mirrored, and not upside down.
  const glm::vec2 down =
      glm::vec2(-right.y, right.x) * (right.x < 0 ? -1.0f : 1.0f);
  const MipMap::Sampler sampler =
      sprite.picture->SamplerFor(glm::length(right));
  const glm::vec2 per_texel = 1.0f / sprite.picture->size();
  for (int x = sprite.columns.begin; x < sprite.columns.end; ++x) {
    const glm::vec2 at(static_cast<float>(x) + 0.5f - sprite.head.x, y);
    const glm::vec2 uv =
        glm::vec2(glm::dot(at, right), glm::dot(at, down)) * per_texel;
    if (std::abs(uv.x) > 0.5f || std::abs(uv.y) > 0.5f) continue;
    // It is whole in front of what it is set in, such as a dying unit.
    const Color color =
        sampler.At(uv + 0.5f) * sprite.opacity *
        Saturate(3 + 3 * (sprite.nearness - nearness[x]) * sprite.softness);
    pixels[x] = pixels[x] * (1 - color[3] * (1.0f / 255)) + color;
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

EYEBAKE_ALSO_AVX2 void ParticleLayer::DrawPuff(const Sprite& sprite, float y,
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
