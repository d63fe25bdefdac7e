#include "client/reel/stage/performance.h"

#include <cmath>
#include <numbers>

#include "client/reel/stage/scenery.h"
#include "common/film/rotation.h"

namespace eyebake {
namespace {

// A hit lights a unit by the share of its health that it takes, up to this.
constexpr float kBrightestHit = 0.35f;
constexpr double kHitFlashSeconds = 0.15;
constexpr double kFallSeconds = 0.7;
// Games soon swap a death's last frame for remains, so it may not bear a long
// look.
constexpr double kLastPoseSeconds = 2;
constexpr double kSinkSeconds = 1.5;
// What bursts, or gives way to a sprite, is gone after this.
constexpr double kVanishSeconds = 0.1;

constexpr double kStrideSeconds = 0.6;
constexpr double kBobSeconds = 2.6;
constexpr double kUnnamedPoseSeconds = 0.1;

// Of a slope, the share by which an upright unit leans.
constexpr float kUprightLean = 0.4f;
// None leans more than on this slope, as at the edge of a cliff.
constexpr float kSteepestSlope = 0.8f;

// A sine with a period of 1.
float Wave(double turns) {
  return static_cast<float>(std::sin(2 * std::numbers::pi * turns));
}

float HeadingOf(glm::vec2 way) {
  return static_cast<float>(Atan2(way.x, way.y).value());
}

glm::mat3 AxesOf(const FilmActor& actor) {
  return Rotation(Degrees(actor.heading), Degrees(actor.pitch),
                  Degrees(actor.roll));
}

// Sets its pitch and its roll, and keeps its heading.
void PointUp(glm::vec3 up, FilmActor& actor) {
  const glm::vec2 ahead = Facing(actor.heading);
  const float back = -glm::dot(glm::vec2(up), ahead);
  actor.pitch = glm::degrees(std::atan2(back, up.z));
  actor.roll = glm::degrees(std::atan2(glm::dot(glm::vec2(up), RightOf(ahead)),
                                       std::hypot(back, up.z)));
}

}  // namespace

Performance::Performance(const Battle& battle, std::span<const CastMember> cast,
                         std::span<const Role> roles, const HeightField& ground,
                         const Track& track, double time)
    : battle_(battle),
      ground_(ground),
      track_(track),
      time_(time),
      unit_(track.At(time)),
      role_(roles[unit_.type]),
      hull_(role_.hull == FilmActor::kMarker ? nullptr : &cast[role_.hull]),
      turret_(role_.turret == FilmActor::kMarker ? nullptr
                                                 : &cast[role_.turret]),
      foot_(ToGlm(unit_.position)),
      altitude_(foot_.z - ground.At(foot_)),
      radius_(hull_ != nullptr ? hull_->radius() : BallOf(unit_).radius),
      height_(hull_ != nullptr ? hull_->height() : 2 * radius_),
      clock_(time - battle.start + 4 * FractionOf(unit_.id)),
      team_(TeamColor(track.SampleAt(time).player)) {}

Models Performance::Alive(const Volley* volley) const {
  const Activity activity = ActivityAt(battle_, track_, time_);
  FilmActor actor = Standing();
  actor.glow = HitGlow();
  if (hull_ != nullptr) actor.pose = PoseOf(hull_->spec, activity, volley);
  if (kind() != UnitKind::kBuilding) {
    Sway(activity, actor);
    if (volley != nullptr) Recoil(*volley, actor);
  }
  return Assemble(actor, activity, volley);
}

std::optional<Models> Performance::Dead(double seconds) const {
  const Animation* own =
      hull_ == nullptr ? nullptr : DeathAnimation(hull_->spec);
  const DeathStyle style = effects().death;
  const bool vanishes =
      style == DeathStyle::kBurst || style == DeathStyle::kNone;
  const double lies =
      own != nullptr ? SecondsOf(*own) + kLastPoseSeconds : kCorpseSeconds;
  if (seconds >=
      (vanishes && own == nullptr ? kVanishSeconds : lies + kSinkSeconds)) {
    return std::nullopt;
  }

  FilmActor actor = Standing();
  const float fall = Progress(seconds, kFallSeconds);
  if (own != nullptr) {
    actor.pose = PoseAt(*own, seconds, /*repeats=*/false);
  } else {
    if (style == DeathStyle::kBurn) {
      actor.glow = glm::mix(0.4f, -0.7f, Progress(seconds, kFallSeconds / 2));
    }
    Topple(fall * fall, actor);
  }
  const float sunk = Progress(seconds - lies, kSinkSeconds);
  actor.position.z -=
      Drop(seconds) + sunk * sunk * std::max(2 * radius_, height_);
  Models models = Assemble(actor, Activity::kDie, nullptr);
  if (own != nullptr) models.turret.reset();
  return models;
}

float Performance::Drop(double seconds) const {
  const float fall = Progress(seconds, kFallSeconds);
  return altitude_ * fall * fall;
}

FilmActor Performance::Standing() const {
  FilmActor actor{.unit = role_.hull,
                  .position = foot_,
                  .heading = unit_.heading,
                  .size = radius_,
                  .team = team_};
  const float grounded = 1 - Progress(altitude_, radius_);
  if (ground_.level() || grounded == 0) return actor;
  if (kind() == UnitKind::kBuilding) {
    actor.position.z += grounded * (Footing(ground_, foot_, radius_, height_) -
                                    ground_.At(foot_));
    return actor;
  }
  glm::vec2 slope(ground_.Slope(foot_, {1, 0}, radius_),
                  ground_.Slope(foot_, {0, 1}, radius_));
  slope *= kSteepestSlope / std::max(glm::length(slope), kSteepestSlope);
  const bool upright = hull_ != nullptr && hull_->IsUpright();
  PointUp({-grounded * (upright ? kUprightLean : 1) * slope, 1}, actor);
  return actor;
}

// What stands upright falls on its back, and a beast rolls over. A vehicle only
// slumps, and a building caves in.
void Performance::Topple(float share, FilmActor& actor) const {
  const float side = SeedOf(unit_.id) >> 31 != 0 ? 1 : -1;
  const glm::vec3 low = hull_ != nullptr ? hull_->low : glm::vec3(-radius_);
  if (kind() == UnitKind::kBuilding) {
    actor.roll += 5 * side * share;
    actor.position.z -= 0.35f * height_ * share;
  } else if (hull_ == nullptr || hull_->IsUpright()) {
    const float slope = glm::degrees(
        std::atan(ground_.Slope(foot_, Facing(actor.heading), height_)));
    actor.pitch = glm::mix(actor.pitch, 86 + slope, share);
    actor.roll += 14 * side * share;
    actor.position.z += 0.45f * share * std::min(-low.y, 0.3f * height_);
  } else if (effects().death == DeathStyle::kFall) {
    const float angle = glm::radians(165 * share);
    actor.roll += side * glm::degrees(angle);
    actor.position.z += 0.5f * -low.x * std::sin(angle) +
                        0.65f * height_ * std::max(-std::cos(angle), 0.0f);
  } else {
    actor.pitch -= 8 * share;
    actor.roll += 12 * side * share;
  }
}

float Performance::HitGlow() const {
  for (const Sample* sample = &track_.SampleAt(time_);
       sample != track_.samples.data() &&
       time_ - sample->time < kHitFlashSeconds;
       --sample) {
    const float lost = sample[-1].unit.health - sample->unit.health;
    if (lost <= 0) continue;
    return std::min(lost, kBrightestHit) *
           (1 - Progress(time_ - sample->time, kHitFlashSeconds));
  }
  return 0;
}

// Poses that the roster does not name are taken for an attack, and for a walk
// too if there are enough of them.
int Performance::PoseOf(const UnitSpec& spec, Activity activity,
                        const Volley* volley) const {
  if (activity == Activity::kDie) return 0;
  const bool firing = activity == Activity::kAttack && volley != nullptr;
  const double seconds = firing ? time_ - volley->time : clock_;
  const std::string& action = battle_.actions[track_.SampleAt(time_).action];
  if (const Animation* found = FindAnimation(spec, action, activity)) {
    // One that is longer than a volley would never get to its end.
    const bool in_step = firing && SecondsOf(*found) <= 2 * kBlowSeconds &&
                         ActivityNamed(found->name) == Activity::kAttack;
    return PoseAt(*found, in_step ? seconds : clock_, /*repeats=*/true);
  }
  const auto poses = std::ssize(spec.poses);
  if (!spec.animations.empty() || poses < 2) return 0;
  if (activity == Activity::kAttack) {
    const double blows = seconds / kBlowSeconds;
    return static_cast<int>(
        static_cast<int64_t>(blows * static_cast<double>(poses) + 1) % poses);
  }
  if (activity != Activity::kMove || poses == 2) return 0;
  return static_cast<int>(static_cast<int64_t>(clock_ / kUnnamedPoseSeconds) %
                          poses);
}

// Adds the life that the art may lack.
void Performance::Sway(Activity activity, FilmActor& actor) const {
  if (kind() == UnitKind::kFlyer || kind() == UnitKind::kHover) {
    actor.position.z += 0.06f * radius_ * (1.5f + Wave(clock_ / kBobSeconds));
    const float turn = std::remainder(
        track_.At(time_ + 0.3).heading - track_.At(time_ - 0.3).heading,
        360.0f);
    if (kind() == UnitKind::kFlyer)
      actor.roll += std::clamp(turn, -30.0f, 30.0f);
  } else if (activity == Activity::kMove && unit_.speed > 0 &&
             turret_ == nullptr &&
             (hull_ == nullptr || hull_->spec.animations.empty())) {
    const float stride = Wave(clock_ / kStrideSeconds);
    actor.position.z += 0.07f * radius_ * std::abs(stride);
    actor.roll += 2.5f * stride;
  }
}

// A lunge peaks as the blow lands; a gun kicks back.
void Performance::Recoil(const Volley& volley, FilmActor& actor) const {
  const float blow = Wave(Progress(time_ - volley.time, kBlowSeconds / 2) / 2);
  const float thrust = volley.melee ? 0.5f * blow : -0.05f * blow;
  const glm::vec3 target =
      ToGlm(battle_.tracks[volley.target].At(time_).position);
  const glm::vec2 step =
      thrust * radius_ *
      DirectionOr(glm::vec2(target - foot_), Facing(unit_.heading));
  actor.position +=
      glm::vec3(step, ground_.At(glm::vec2(foot_) + step) - ground_.At(foot_));
  actor.pitch -= 14 * thrust;
}

// It swings onto a target ahead of time, so as to be on it when it fires.
float Performance::TurretHeading() const {
  constexpr int kLooks = 12;
  constexpr double kLookSeconds = 0.05;
  float sum = 0;
  glm::vec2 way(0);
  for (int i = 0; i < kLooks; ++i) {
    for (const double time :
         {time_ + i * kLookSeconds, time_ - (i + 1) * kLookSeconds}) {
      const std::optional<Unit> target = TargetAt(battle_, track_, time);
      if (!target) continue;
      const auto weight = static_cast<float>(kLooks - i);
      way += weight *
             DirectionOr(glm::vec2(ToGlm(target->position) - foot_), {0, 0});
      sum += weight;
    }
  }
  const float aimed = std::min(sum / (kLooks * (kLooks + 1) / 2.0f), 1.0f);
  return unit_.heading +
         glm::smoothstep(0.0f, 1.0f, aimed) *
             std::remainder(HeadingOf(way) - unit_.heading, 360.0f);
}

Models Performance::Assemble(FilmActor hull, Activity activity,
                             const Volley* volley) const {
  const glm::mat3 axes = AxesOf(hull);
  // A gun is at the front of the model, unless that is as far as a long snout.
  const float front =
      hull_ != nullptr
          ? std::clamp(hull_->high.y, 0.3f * radius_, 1.2f * radius_)
          : 0.8f * radius_;
  Models models{.muzzle = hull.position +
                          axes * glm::vec3(0, front, 0.62f * height_)};
  if (hull_ != nullptr) hull.position -= hull_->ground * axes[2];
  models.hull = hull;
  if (turret_ == nullptr) return models;

  FilmActor& turret = models.turret.emplace(hull);
  turret.unit = role_.turret;
  turret.pose = PoseOf(turret_->spec, activity, volley);
  turret.position += axes * *hull_->turret_mount;
  turret.heading = TurretHeading();
  PointUp(axes[2], turret);
  models.muzzle =
      turret.position +
      AxesOf(turret) *
          glm::vec3(0, turret_->high.y, (turret_->low.z + turret_->high.z) / 2);
  return models;
}

}  // namespace eyebake
