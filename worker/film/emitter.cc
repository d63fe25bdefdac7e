#include "worker/film/emitter.h"

#include <algorithm>

#include "worker/film/noise.h"

namespace eyebake {
namespace {

constexpr Color kWhiteHot = {255, 244, 200, 0};
constexpr Color kFlame = {255, 150, 44, 0};
constexpr Color kEmber = {170, 60, 24, 0};
constexpr Color kSmoke = {62, 56, 54, 0};
constexpr Color kDust = {164, 144, 116, 0};
constexpr Color kGunSmoke = {190, 186, 180, 0};
constexpr Color kAcid = {130, 190, 40, 0};
constexpr glm::vec3 kUp = {0, 0, 1};

// Quick at first, and slowing toward 1.
float Burst(float age, float half_time) { return age / (age + half_time); }

// Lengths are in the effect's size.
class Emitter {
 public:
  Emitter(const FilmEffect& effect, float floor, Color tint,
          std::vector<Particle>& particles)
      : effect_(effect),
        height_((effect.position.z - floor) / std::max(effect.size, 1e-3f)),
        path_((effect.end - effect.position) / std::max(effect.size, 1e-3f)),
        way_(path_ / std::max(glm::length(path_), 1e-3f)),
        tint_(tint),
        age_(effect.age),
        dice_(effect.seed),
        particles_(particles) {}

  void Bolt() {
    const auto [head, tail] = Round(2.2f);
    Light(head, tail, 0.2f, Unpack(effect_.color), 0.8f);
    Light(head, tail, 0.06f, kWhiteHot, 1.6f);
  }

  void Bullet() {
    const auto [head, tail] = Round(1.3f);
    Light(head, tail, 0.022f, kWhiteHot, 0.9f);
  }

  void Shell() {
    const auto [head, tail] = Round(0.9f);
    Light(head, tail, 0.09f, kFlame, 0.9f);
    Light(head, tail, 0.04f, kWhiteHot, 1.4f);
  }

  void Rocket() {
    constexpr int kPuffs = 28;
    constexpr float kArc = 0.05f;
    for (int i = 0; i < kPuffs; ++i) {
      const float laid = static_cast<float>(i) / kPuffs;
      const float old = age_ - laid;
      Puff(Lobbed(laid, kArc) + 0.15f * old * dice_.InCube(),
           0.13f + 0.3f * std::max(old, 0.0f), kGunSmoke * tint_,
           old > 0 ? 0.55f * Ease(0.6f, 0, old) * Ease(1.02f, 0.8f, age_) : 0);
    }
    const glm::vec3 head = Lobbed(age_, kArc);
    Light(head, head - 0.5f * way_, 0.13f, kFlame, 1.2f);
    Light(head, head - 0.2f * way_, 0.06f, kWhiteHot, 1.6f);
  }

  void Acid() {
    for (int i = 0; i < 7; ++i) {
      const auto behind = static_cast<float>(i);
      Puff(Lobbed(std::max(age_ - 0.02f * behind, 0.0f), 0.08f) +
               0.015f * behind * dice_.InCube(),
           0.15f - 0.014f * behind, kAcid * tint_, 0.95f);
    }
  }

  void Flame() {
    constexpr int kPuffs = 14;
    for (int i = 0; i < kPuffs; ++i) {
      const float share = (static_cast<float>(i) + 0.5f) / kPuffs;
      const float old = 1.6f * age_ - share;
      Puff(share * path_ + 0.2f * share * dice_.InCube(), 0.15f + 0.45f * share,
           Fiery(0.45f * share + 0.3f * age_),
           0.8f * Ease(0, 0.1f, old) * Ease(1, 0.6f, old) *
               Ease(1, 0.85f, age_));
    }
  }

  void MuzzleFlash() {
    Light({}, {}, 0.55f, kFlame, 0.7f * (1 - age_));
    Light(0.1f * way_, 0.7f * way_, 0.18f, kWhiteHot, 1.6f * (1 - age_));
  }

  void MuzzleSmoke() {
    for (int i = 0; i < 4; ++i) {
      const float burst = Burst(age_, 0.15f);
      Puff(burst * (dice_.Between(0.3f, 1.2f) * way_ + 0.2f * dice_.InCube()) +
               0.3f * age_ * kUp,
           0.12f + 0.35f * burst, kGunSmoke * tint_,
           0.5f * Ease(1, 0.1f, age_));
    }
  }

  void Splash() { Drops(9, 0.7f, 0.055f); }

  void Gore() {
    for (int i = 0; i < 6; ++i) {
      const float burst = Burst(age_, 0.1f);
      Puff(0.6f * burst * dice_.InCube() - 0.4f * age_ * kUp,
           0.25f + 0.45f * burst, Unpack(effect_.color) * tint_,
           0.8f * Ease(0.7f, 0.1f, age_));
    }
    Drops(30, 1.8f, 0.09f);
  }

  void Blast() {
    for (int i = 0; i < 4; ++i) {
      const float burst = Burst(age_, 0.12f);
      Puff(0.35f * burst * dice_.InCube() + 0.4f * age_ * kUp,
           0.15f + 0.35f * burst, Fiery(age_ * dice_.Between(1.4f, 2.4f)),
           Ease(1, 0.1f, age_));
    }
    Light({}, {}, 0.9f, kFlame, Ease(0.4f, 0, age_));
    Embers(8, 1.3f, age_);
  }

  void Dust() {
    for (int i = 0; i < 5; ++i) DustPuff();
  }

  // Flames and smoke rise from a wreck, each puff over and over.
  void Fire() {
    constexpr int kPuffs = 9;
    constexpr float kRounds = 4;
    const float strength = Ease(0, 0.1f, age_) * Ease(1, 0.6f, age_);
    for (int i = 0; i < kPuffs; ++i) {
      const float life =
          glm::fract(kRounds * age_ + static_cast<float>(i) / kPuffs);
      const glm::vec3 root = 0.35f * dice_.InCube() * glm::vec3(1, 1, 0.3f);
      Puff(root + life * glm::vec3(0.4f * life, 0.2f * life, 2),
           0.24f + 0.45f * life, Fiery(0.15f + 2.4f * life),
           0.8f * strength * Ease(0, 0.08f, life) * Ease(1, 0.1f, life));
    }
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

  // White at 0, and smoke at 1.
  Color Fiery(float cooled) const {
    Color color = Mix(kWhiteHot, kFlame, Ease(0, 0.35f, cooled));
    color = Mix(color, kEmber, Ease(0.35f, 0.75f, cooled));
    return Mix(color, kSmoke * tint_, Ease(0.6f, 1, cooled));
  }

  // The head and the tail of a round of at most this length.
  std::pair<glm::vec3, glm::vec3> Round(float length) const {
    const float share =
        std::min(length / std::max(glm::length(path_), 1e-3f), 0.4f);
    const float flown = glm::mix(share / 2, 1.0f, age_);
    return {flown * path_, std::max(flown - share, 0.0f) * path_};
  }

  // Where a lobbed round is, a share of the way along.
  glm::vec3 Lobbed(float share, float arc) const {
    return share * path_ +
           4 * arc * glm::length(path_) * share * (1 - share) * kUp;
  }

  // They fly out as far as `reach`, and fall to the ground.
  void Drops(int count, float reach, float radius) {
    for (int i = 0; i < count; ++i) {
      const glm::vec3 velocity =
          reach * (dice_.InCube() + 0.7f * kUp + 0.5f * way_);
      glm::vec3 at = (velocity - 1.6f * reach * age_ * kUp) * age_;
      at.z = std::max(at.z, -height_);
      Puff(at, radius * dice_.Between(0.5f, 1.3f),
           Unpack(effect_.color) * tint_, Ease(1, 0.6f, age_));
    }
  }

  // It burns, cools to smoke and drifts up.
  void FirePuff() {
    const glm::vec3 way = dice_.InCube();
    const float climb = dice_.Between(0.8f, 3);
    const float cooled = age_ * dice_.Between(2.6f, 5.5f);
    const float girth = dice_.Between(0.55f, 0.9f);
    const float burst = Burst(age_, 0.06f);
    Puff(0.8f * burst * way + climb * age_ * kUp,
         girth * (0.25f + 0.8f * burst + 0.4f * age_), Fiery(cooled),
         Ease(0.9f, 0, age_));
  }

  // It rolls out along the ground, unless the explosion is high in the air.
  void DustPuff() {
    const glm::vec2 way(dice_.InCube());
    const float burst = Burst(age_, 0.15f);
    Puff({2 * burst * way, 0.25f - height_}, 0.3f + 0.7f * burst, kDust * tint_,
         0.55f * Ease(0.7f, 0.05f, age_) * Ease(3, 1.5f, height_));
  }

  const FilmEffect& effect_;
  // Above the ground.
  float height_;
  // To its end, and that at a length of 1.
  glm::vec3 path_;
  glm::vec3 way_;
  Color tint_;
  float age_;
  Dice dice_;
  std::vector<Particle>& particles_;
};

}  // namespace

void AddParticles(const FilmEffect& effect, float floor, Color tint,
                  std::vector<Particle>& particles) {
  using Kind = FilmEffect::Kind;
  static constexpr std::pair<Kind, void (Emitter::*)()> kLooks[] = {
      {Kind::kBolt, &Emitter::Bolt},
      {Kind::kBullet, &Emitter::Bullet},
      {Kind::kShell, &Emitter::Shell},
      {Kind::kRocket, &Emitter::Rocket},
      {Kind::kAcid, &Emitter::Acid},
      {Kind::kFlame, &Emitter::Flame},
      {Kind::kMuzzleFlash, &Emitter::MuzzleFlash},
      {Kind::kMuzzleSmoke, &Emitter::MuzzleSmoke},
      {Kind::kSparks, &Emitter::Sparks},
      {Kind::kSplash, &Emitter::Splash},
      {Kind::kBlast, &Emitter::Blast},
      {Kind::kExplosion, &Emitter::Explosion},
      {Kind::kBurst, &Emitter::Gore},
      {Kind::kDust, &Emitter::Dust},
      {Kind::kFire, &Emitter::Fire}};
  for (const auto& [kind, look] : kLooks) {
    if (kind != effect.kind) continue;
    Emitter emitter(effect, floor, tint, particles);
    (emitter.*look)();
  }
}

}  // namespace eyebake
