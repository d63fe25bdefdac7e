#include "client/reel/stage.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "client/director/space.h"
#include "client/reel/animation.h"

namespace eyebake {
namespace {

using Kind = FilmEffect::Kind;

// A log says who aims at whom, not when they fire, so attacks have a rhythm.
constexpr double kVolleySeconds = 0.55;
constexpr double kMuzzleSeconds = 0.12;
constexpr double kFlightSeconds = 0.2;
constexpr double kSparkSeconds = 0.3;
// Units nearer than this, in the sum of their radii, fight hand to hand.
constexpr float kMeleeReach = 2.5f;

// A hit lights a unit by the share of its health that it takes, up to this.
constexpr float kBrightestHit = 0.35f;
constexpr double kHitSeconds = 0.15;
constexpr double kFallSeconds = 0.7;
constexpr double kWreckSeconds = 2.4;
constexpr double kSinkSeconds = 1;
constexpr double kExplosionSeconds = 2.2;
constexpr double kScorchSeconds = 25;

constexpr double kStrideSeconds = 0.6;
constexpr double kBobSeconds = 2.6;
constexpr double kUnnamedPoseSeconds = 0.1;

float Progress(double seconds, double length) {
  return static_cast<float>(std::clamp(seconds / length, 0.0, 1.0));
}

// A sine with a period of 1.
float Wave(double turns) {
  return static_cast<float>(std::sin(2 * std::numbers::pi * turns));
}

float HeadingOf(glm::vec2 way) {
  return static_cast<float>(Atan2(way.x, way.y).value());
}

// One unit's part in one picture.
class Performance {
 public:
  // For a unit that has died, `time` is that of its death.
  Performance(const Battle& battle, std::span<const CastMember> cast,
              std::span<const Role> roles, const Track& track, double time,
              FilmPicture& picture)
      : battle_(battle),
        track_(track),
        time_(time),
        picture_(picture),
        unit_(track.At(time)),
        role_(roles[unit_.type]),
        hull_(role_.hull == FilmActor::kMarker ? nullptr : &cast[role_.hull]),
        turret_(role_.turret == FilmActor::kMarker ? nullptr
                                                   : &cast[role_.turret]),
        foot_(ToGlm(unit_.position)),
        radius_(hull_ != nullptr ? RadiusOf(*hull_) : BallOf(unit_).radius),
        height_(hull_ != nullptr ? hull_->high.z - hull_->ground : 2 * radius_),
        seed_(static_cast<uint32_t>(unit_.id + 1) * 2654435761u),
        clock_(time - battle.start + (seed_ >> 8) * 0x1p-22),
        team_(TeamColor(track.SampleAt(time).player)) {}

  void Live() {
    const Activity activity = ActivityAt(time_);
    FilmActor actor = Standing();
    actor.glow = HitGlow();
    Animate(activity, actor);
    const double since_volley = std::fmod(clock_, kVolleySeconds);
    const glm::vec3 muzzle = AddActor(actor, activity);
    if (ActivityAt(time_ - since_volley) == Activity::kAttack) {
      AddVolley(muzzle, since_volley);
    }
    AddEffect(Kind::kContactShadow, foot_, 0);
    if (foot_.z < radius_) AddEffect(Kind::kTeamRing, foot_, 0);
  }

  // It falls, burns, and sinks out of sight.
  void Die(double seconds) {
    const float fall = Progress(seconds, kFallSeconds);
    AddEffect(Kind::kScorch, foot_, Progress(seconds, kScorchSeconds));
    if (seconds < kExplosionSeconds) {
      AddEffect(Kind::kExplosion, foot_ + glm::vec3(0, 0, 0.45f * height_),
                Progress(seconds, kExplosionSeconds));
    }
    if (seconds >= kWreckSeconds) return;

    FilmActor actor = Standing();
    actor.glow = glm::mix(0.4f, -0.7f, Progress(seconds, kFallSeconds / 2));
    const Animation* death =
        hull_ == nullptr ? nullptr
                         : FindAnimation(hull_->spec, "death", Activity::kDie);
    if (death != nullptr) {
      actor.pose = PoseAt(*death, seconds, /*repeats=*/false);
      actor.glow = 0;
    } else {
      Topple(fall * fall, actor);
    }
    const float sunk =
        Progress(seconds - (kWreckSeconds - kSinkSeconds), kSinkSeconds);
    actor.position.z -= foot_.z * fall * fall + sunk * sunk * 2 * radius_;
    AddActor(actor, Activity::kDie);
  }

 private:
  FilmActor Standing() const {
    const float lift = hull_ != nullptr ? -hull_->ground : 0;
    return {.unit = role_.hull,
            .position = foot_ + glm::vec3(0, 0, lift),
            .heading = unit_.heading,
            .size = radius_,
            .team = team_};
  }

  // What stands tall falls on its back; what is squat only slumps.
  void Topple(float share, FilmActor& actor) const {
    const bool tall = turret_ == nullptr && height_ > 1.7f * radius_;
    actor.pitch = share * (tall ? 80.0f : -12.0f);
    actor.roll = share * (seed_ >> 31 != 0 ? 18.0f : -18.0f);
    if (!tall) return;
    const float lift = actor.position.z - foot_.z;
    const float angle = glm::radians(actor.pitch);
    actor.position -= lift * glm::vec3(std::sin(angle) * Facing(actor.heading),
                                       1 - std::cos(angle));
  }

  // The unit's target, if it is there to be seen.
  std::optional<Ball> TargetAt(double time) const {
    const UnitId id = track_.SampleAt(time).unit.target;
    if (id == kNoUnit) return std::nullopt;
    const Unit target = battle_.tracks[id].At(time);
    if (!OnStage(target)) return std::nullopt;
    return BallOf(target);
  }

  const std::string& ActionAt(double time) const {
    return battle_.actions[track_.SampleAt(time).action];
  }

  Activity ActivityAt(double time) const {
    if (const auto named = ActivityNamed(ActionAt(time))) return *named;
    if (ActionAt(time).empty() && TargetAt(time)) return Activity::kAttack;
    return track_.At(time).speed > 0 ? Activity::kMove : Activity::kIdle;
  }

  float HitGlow() const {
    for (const Sample* sample = &track_.SampleAt(time_);
         sample != track_.samples.data() && time_ - sample->time < kHitSeconds;
         --sample) {
      const float lost = sample[-1].unit.health - sample->unit.health;
      if (lost <= 0) continue;
      return std::min(lost, kBrightestHit) *
             (1 - Progress(time_ - sample->time, kHitSeconds));
    }
    return 0;
  }

  bool IsMelee(const Ball& target) const {
    const Ball own = BallOf(unit_);
    return turret_ == nullptr && foot_.z < radius_ &&
           glm::distance(own.center, target.center) <
               kMeleeReach * (own.radius + target.radius);
  }

  // Poses that the roster does not name are taken for an attack, and for a walk
  // too if there are enough of them.
  int PoseOf(const UnitSpec& spec, Activity activity) const {
    if (activity == Activity::kDie) return 0;
    if (const Animation* found =
            FindAnimation(spec, ActionAt(time_), activity)) {
      return PoseAt(*found, clock_, /*repeats=*/true);
    }
    const auto poses = std::ssize(spec.poses);
    if (!spec.animations.empty() || poses < 2) return 0;
    if (activity == Activity::kAttack) {
      const double blows = clock_ / kVolleySeconds;
      return static_cast<int>(
          static_cast<int64_t>(blows * static_cast<double>(poses) + 1) % poses);
    }
    if (activity != Activity::kMove || poses == 2) return 0;
    return static_cast<int>(static_cast<int64_t>(clock_ / kUnnamedPoseSeconds) %
                            poses);
  }

  // Adds the life that the art may lack.
  void Animate(Activity activity, FilmActor& actor) const {
    if (hull_ != nullptr) actor.pose = PoseOf(hull_->spec, activity);
    const UnitKind kind =
        hull_ != nullptr ? hull_->spec.camera.kind : UnitKind::kGround;
    if (kind == UnitKind::kFlyer || kind == UnitKind::kHover) {
      actor.position.z += 0.06f * radius_ * (1.5f + Wave(clock_ / kBobSeconds));
      const float turn = std::remainder(
          track_.At(time_ + 0.3).heading - track_.At(time_ - 0.3).heading,
          360.0f);
      if (kind == UnitKind::kFlyer)
        actor.roll = std::clamp(turn, -30.0f, 30.0f);
    } else if (activity == Activity::kMove && unit_.speed > 0 &&
               turret_ == nullptr &&
               (hull_ == nullptr || hull_->spec.animations.empty())) {
      const float stride = Wave(clock_ / kStrideSeconds);
      actor.position.z += 0.07f * radius_ * std::abs(stride);
      actor.roll = 2.5f * stride;
    }

    const std::optional<Ball> target = TargetAt(time_);
    if (activity != Activity::kAttack || !target) return;
    // A lunge peaks as the blow lands; a gun kicks back.
    const float blow = std::max(Wave(clock_ / kVolleySeconds), 0.0f);
    const float thrust = IsMelee(*target) ? 0.5f * blow : -0.05f * blow;
    const glm::vec2 way =
        DirectionOr(glm::vec2(target->center - foot_), Facing(unit_.heading));
    actor.position += glm::vec3(thrust * radius_ * way, 0);
    actor.pitch = -14 * thrust;
  }

  // It swings onto a target ahead of time, so as to be on it when it fires.
  float TurretHeading() const {
    constexpr int kLooks = 12;
    constexpr double kLookSeconds = 0.05;
    float sum = 0;
    glm::vec2 way(0);
    for (int i = 0; i < kLooks; ++i) {
      for (const double time :
           {time_ + i * kLookSeconds, time_ - (i + 1) * kLookSeconds}) {
        const std::optional<Ball> target = TargetAt(time);
        if (!target) continue;
        const auto weight = static_cast<float>(kLooks - i);
        way += weight * DirectionOr(glm::vec2(target->center - foot_), {0, 0});
        sum += weight;
      }
    }
    const float aimed = std::min(sum / (kLooks * (kLooks + 1) / 2.0f), 1.0f);
    return unit_.heading +
           glm::smoothstep(0.0f, 1.0f, aimed) *
               std::remainder(HeadingOf(way) - unit_.heading, 360.0f);
  }

  // Adds the hull and its turret. Returns where their shots come from.
  glm::vec3 AddActor(const FilmActor& hull, Activity activity) {
    picture_.actors.push_back(hull);
    if (turret_ == nullptr) {
      return foot_ +
             glm::vec3(0.8f * radius_ * Facing(hull.heading), 0.6f * height_);
    }
    const glm::vec3 mount = *hull_->turret_mount;
    const glm::vec2 ahead = Facing(hull.heading);
    FilmActor& turret = picture_.actors.emplace_back(hull);
    turret.unit = role_.turret;
    turret.pose = PoseOf(turret_->spec, activity);
    turret.position +=
        glm::vec3(mount.x * RightOf(ahead) + mount.y * ahead, mount.z);
    turret.heading = TurretHeading();
    if (activity != Activity::kDie) turret.pitch = turret.roll = 0;
    return turret.position + glm::vec3(turret_->high.y * Facing(turret.heading),
                                       (turret_->low.z + turret_->high.z) / 2);
  }

  void AddVolley(glm::vec3 muzzle, double seconds) {
    const std::optional<Ball> target = TargetAt(time_ - seconds);
    if (!target) return;
    const glm::vec3 wound =
        target->center +
        0.7f * target->radius * DirectionOr(muzzle - target->center, {0, 0, 1});
    const auto volley = static_cast<uint32_t>(clock_ / kVolleySeconds);
    if (!IsMelee(*target)) {
      if (seconds < kMuzzleSeconds) {
        AddEffect(Kind::kMuzzleFlash, muzzle, Progress(seconds, kMuzzleSeconds),
                  wound, volley);
      }
      if (seconds < kFlightSeconds) {
        AddEffect(Kind::kTracer, muzzle, Progress(seconds, kFlightSeconds),
                  wound, volley);
      }
    }
    seconds -= kFlightSeconds;
    if (seconds >= 0 && seconds < kSparkSeconds) {
      AddEffect(Kind::kSparks, wound, Progress(seconds, kSparkSeconds), wound,
                volley);
    }
  }

  void AddEffect(Kind kind, glm::vec3 position, float age,
                 std::optional<glm::vec3> end = std::nullopt,
                 uint32_t variant = 0) {
    picture_.effects.push_back({kind, position, end.value_or(position), radius_,
                                age, team_, seed_ + variant});
  }

  const Battle& battle_;
  const Track& track_;
  double time_;
  FilmPicture& picture_;
  Unit unit_;
  Role role_;
  // Null for a marker, and without a turret.
  const CastMember* hull_;
  const CastMember* turret_;
  glm::vec3 foot_;
  float radius_;
  float height_;
  uint32_t seed_;
  // The unit's own time, so that an army does not march and fire as one.
  double clock_;
  Rgba team_;
};

}  // namespace

Stage::Stage(const Battle& battle, std::span<const CastMember> cast)
    : battle_(battle), cast_(cast), roles_(AssignRoles(battle, cast)) {}

FilmPicture Stage::At(double time) const {
  FilmPicture picture;
  for (const Track& track : battle_.tracks) {
    if (track.Exists(time) && OnStage(track.At(time))) {
      Performance(battle_, cast_, roles_, track, time, picture).Live();
      continue;
    }
    const auto next = std::ranges::upper_bound(track.deaths, time + kInstant);
    if (next == track.deaths.begin()) continue;
    const double death = next[-1];
    if (time - death < kScorchSeconds && track.At(death).visible) {
      Performance(battle_, cast_, roles_, track, death, picture)
          .Die(time - death);
    }
  }
  return picture;
}

}  // namespace eyebake
