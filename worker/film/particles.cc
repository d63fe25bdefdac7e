#include "worker/film/particles.h"

#include <algorithm>
#include <cmath>

#include "worker/film/noise.h"
#include "worker/film/tile.h"

namespace eyebake {
namespace {

constexpr Color kWhiteHot = {255, 244, 200, 0};
constexpr Color kFlame = {255, 150, 44, 0};
constexpr Color kEmber = {170, 60, 24, 0};
constexpr Color kSmoke = {62, 56, 54, 0};
constexpr Color kDust = {164, 144, 116, 0};
constexpr glm::vec3 kUp = {0, 0, 1};

// Quick at first, and slowing toward 1.
float Burst(float age, float half_time) { return age / (age + half_time); }

// A ball, or a streak from `tail` to `head`, in the world.
struct Particle {
  glm::vec3 head{0};
  glm::vec3 tail{0};
  float radius = 0;
  Color color{};
  float opacity = 0;
  // A puff hides what is behind it, and has a ragged shape that this chooses.
  // At 0 it is a light, which only adds.
  float puff = 0;
};

// How each effect looks as it ages. Lengths are in the effect's size.
class Emitter {
 public:
  Emitter(const FilmEffect& effect, std::vector<Particle>& particles)
      : effect_(effect),
        age_(effect.age),
        dice_(effect.seed),
        particles_(particles) {}

  void Tracer() {
    const glm::vec3 path = effect_.end - effect_.position;
    const float length = std::min(
        2.2f * effect_.size / std::max(glm::length(path), 1e-3f), 0.4f);
    const float flown = glm::mix(length / 2, 1.0f, age_);
    const glm::vec3 head = effect_.position + flown * path;
    const glm::vec3 tail =
        effect_.position + std::max(flown - length, 0.0f) * path;
    particles_.push_back(
        {head, tail, 0.2f * effect_.size, Unpack(effect_.color), 0.8f});
    particles_.push_back({head, tail, 0.06f * effect_.size, kWhiteHot, 1.6f});
  }

  void MuzzleFlash() {
    const glm::vec3 path = effect_.end - effect_.position;
    const glm::vec3 way = path / std::max(glm::length(path), 1e-3f);
    Light({}, {}, 0.7f, kFlame, 0.7f * (1 - age_));
    Light(0.1f * way, 0.8f * way, 0.22f, kWhiteHot, 1.6f * (1 - age_));
  }

  void Sparks() {
    Light({}, {}, 0.6f, kFlame, Ease(0.5f, 0, age_));
    Light({}, {}, 0.22f, kWhiteHot, 1.5f * Ease(0.4f, 0, age_));
    Embers(9, 1.1f, age_);
  }

  void Explosion() {
    for (int i = 0; i < 5; ++i) DustPuff();
    for (int i = 0; i < 10; ++i) FirePuff();
    Light({}, {}, 2.6f, kFlame, 0.9f * Ease(0.22f, 0, age_));
    Light({}, {}, 1.1f, kWhiteHot, 1.1f * Ease(0.08f, 0, age_));
    Embers(22, 3.2f, age_ / 0.45f);
  }

 private:
  glm::vec3 Place(glm::vec3 offset) const {
    return effect_.position + effect_.size * offset;
  }

  void Light(glm::vec3 head, glm::vec3 tail, float radius, Color color,
             float opacity) {
    particles_.push_back(
        {Place(head), Place(tail), radius * effect_.size, color, opacity});
  }

  void Puff(glm::vec3 offset, float radius, Color color, float opacity) {
    particles_.push_back({Place(offset), Place(offset), radius * effect_.size,
                          color, opacity, dice_.Between(0.01f, 1)});
  }

  // Streaks that fly out as far as `reach`, and fall.
  void Embers(int count, float reach, float age) {
    for (int i = 0; i < count; ++i) {
      const glm::vec3 velocity = reach * (dice_.InCube() + 0.6f * kUp);
      const auto at = [&](float t) { return (velocity - reach * t * kUp) * t; };
      Light(at(age), at(std::max(age - 0.09f, 0.0f)), 0.035f,
            Mix(kWhiteHot, kFlame, Saturate(age)), 2 * Ease(1, 0.5f, age));
    }
  }

  // It burns, cools to smoke and drifts up.
  void FirePuff() {
    const glm::vec3 way = dice_.InCube();
    const float climb = dice_.Between(0.8f, 3);
    const float cooled = age_ * dice_.Between(2.6f, 5.5f);
    const float girth = dice_.Between(0.55f, 0.9f);
    Color color = Mix(kWhiteHot, kFlame, Ease(0, 0.35f, cooled));
    color = Mix(color, kEmber, Ease(0.35f, 0.75f, cooled));
    color = Mix(color, kSmoke, Ease(0.6f, 1, cooled));
    const float burst = Burst(age_, 0.06f);
    Puff(0.8f * burst * way + climb * age_ * kUp,
         girth * (0.25f + 0.8f * burst + 0.4f * age_), color,
         Ease(0.9f, 0, age_));
  }

  // It rolls out along the ground, unless the explosion is high in the air.
  void DustPuff() {
    const glm::vec2 way(dice_.InCube());
    const float height = effect_.position.z / std::max(effect_.size, 1e-3f);
    const float burst = Burst(age_, 0.15f);
    Puff({2 * burst * way, 0.25f - height}, 0.3f + 0.7f * burst, kDust,
         0.55f * Ease(0.7f, 0.05f, age_) * Ease(3, 1.5f, height));
  }

  const FilmEffect& effect_;
  float age_;
  Dice dice_;
  std::vector<Particle>& particles_;
};

// None for the effects that lie on the ground.
void AddParticles(const FilmEffect& effect, std::vector<Particle>& particles) {
  Emitter emitter(effect, particles);
  switch (effect.kind) {
    case FilmEffect::Kind::kTracer:
      return emitter.Tracer();
    case FilmEffect::Kind::kMuzzleFlash:
      return emitter.MuzzleFlash();
    case FilmEffect::Kind::kSparks:
      return emitter.Sparks();
    case FilmEffect::Kind::kExplosion:
      return emitter.Explosion();
    default:
      return;
  }
}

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
