#include "client/reel/stage/stage.h"

#include <algorithm>

namespace eyebake {
namespace {

using Kind = FilmEffect::Kind;

// How long each effect lasts.
constexpr double kFlashSeconds = 0.12;
constexpr double kSmokeSeconds = 0.8;
constexpr double kHitSeconds = 0.35;
constexpr double kBlastSeconds = 0.55;
constexpr double kExplosionSeconds = 2.2;
constexpr double kBurstSeconds = 0.9;
constexpr double kStainSeconds = 25;
// A body hits the ground so long after its death.
constexpr double kLandingSeconds = 0.65;
// All of a volley is over by then, and a longer sprite is cut short.
constexpr double kVolleySeconds = 2.5;

constexpr Rgba kAcid = {130, 190, 40, 255};

// Adds the effects of one unit's volley, or of its death.
class EffectWriter {
 public:
  // The effects have run for `seconds`.
  EffectWriter(const Performance& unit, uint32_t variant, double seconds,
               FilmPicture& picture)
      : model_{.size = unit.radius(),
               .color = unit.team(),
               .seed = SeedOf(unit.unit().id) + variant},
        seconds_(seconds),
        picture_(picture) {}

  // Those that follow begin this much later.
  void Delay(double seconds) { seconds_ -= seconds; }
  void SetColor(Rgba color) { model_.color = color; }
  void SetSize(float size) { model_.size = size; }

  void Add(Kind kind, double length, glm::vec3 position,
           std::optional<glm::vec3> end = std::nullopt) {
    if (seconds_ < 0 || seconds_ >= length) return;
    FilmEffect& effect = picture_.effects.emplace_back(model_);
    effect.kind = kind;
    effect.position = position;
    effect.end = end.value_or(position);
    effect.age = Progress(seconds_, length);
  }

  // It plays once, unless it is given a `length` to fill.
  void Add(const SpriteClip& clip, glm::vec3 position, glm::vec3 way = {},
           std::optional<double> length = std::nullopt) {
    if (seconds_ < 0 || seconds_ >= length.value_or(SecondsOf(clip.frames)))
      return;
    picture_.effects.push_back(
        {.kind = Kind::kSprite,
         .position = position,
         .end = position + way,
         .size = clip.scale,
         .sprite = PoseAt(clip.frames, seconds_, /*repeats=*/true)});
  }

 private:
  FilmEffect model_;
  double seconds_;
  FilmPicture& picture_;
};

void AddModels(const Models& models, FilmPicture& picture) {
  picture.actors.push_back(models.hull);
  if (models.turret) picture.actors.push_back(*models.turret);
}

// An empty file is silence.
void AddCue(const Performance& unit, double time, BuiltInSound sound,
            const std::optional<std::string>& file, std::vector<Cue>& cues,
            float strength = 1) {
  if (file && file->empty()) return;
  cues.push_back({time,
                  {unit.chest(), unit.radius()},
                  unit.unit().id,
                  sound,
                  file ? &*file : nullptr,
                  strength});
}

BuiltInSound SoundOfDeath(const Effects& effects) {
  if (effects.death == DeathStyle::kBurst) return BuiltInSound::kBurst;
  const bool burns =
      effects.death == DeathStyle::kBurn ||
      (effects.death == DeathStyle::kNone && effects.body == Body::kMachine);
  return burns ? BuiltInSound::kExplosion : BuiltInSound::kFall;
}

BuiltInSound SoundOfHit(HitStyle hit) {
  if (hit == HitStyle::kBlast) return BuiltInSound::kBlast;
  return hit == HitStyle::kSparks ? BuiltInSound::kClang : BuiltInSound::kThud;
}

}  // namespace

Stage::Stage(const Battle& battle, const FilmSpan& span,
             std::span<const CastMember> cast, const HeightField& ground,
             std::span<const Scenery> scenery)
    : battle_(battle),
      cast_(cast),
      ground_(ground),
      roles_(AssignRoles(battle, cast)),
      scenery_(SceneryActors(scenery, cast, ground)) {
  for (const FilmActor& actor : scenery_) {
    scenery_animations_.push_back(
        actor.unit == FilmActor::kMarker
            ? nullptr
            : FindAnimation(cast[actor.unit].spec, "", Activity::kIdle));
  }
  for (const Track& track : battle.tracks) {
    volleys_.push_back(VolleysOf(battle, track, roles_,
                                 span.start - kVolleySeconds, span.end));
  }
}

FilmPicture Stage::At(double time) const {
  FilmPicture picture;
  for (const Track& track : battle_.tracks) {
    if (track.Exists(time) && OnStage(track.At(time))) {
      AddLiving(track, time, picture);
    } else {
      AddDead(track, time, picture);
    }
    for (const Volley& volley : Volleys(track, time - kVolleySeconds, time)) {
      AddVolley(track, volley, time, picture);
    }
  }
  for (size_t i = 0; i < scenery_.size(); ++i) {
    FilmActor& actor = picture.actors.emplace_back(scenery_[i]);
    if (const Animation* idle = scenery_animations_[i]) {
      actor.pose =
          PoseAt(*idle, time - battle_.start + 0.37 * static_cast<double>(i),
                 /*repeats=*/true);
    }
  }
  return picture;
}

std::vector<Cue> Stage::Events(double from, double to) const {
  std::vector<Cue> cues;
  const auto is_due = [&](double time) { return time >= from && time < to; };
  for (const Track& track : battle_.tracks) {
    for (const Volley& volley : Volleys(track, from - kVolleySeconds, to)) {
      if (!is_due(volley.time) && !is_due(volley.arrival)) continue;
      const Performance attacker = PerformanceOf(track, volley.time);
      const Effects& effects = attacker.effects();
      if (is_due(volley.time)) {
        AddCue(attacker, volley.time,
               volley.melee ? BuiltInSound::kSwing : TraitsOf(effects).sound,
               effects.sounds.shot, cues);
      }
      const Performance victim =
          PerformanceOf(battle_.tracks[volley.target], volley.arrival);
      const HitStyle hit = HitOf(effects, victim.effects(), volley.melee);
      if (is_due(volley.arrival) &&
          (hit != HitStyle::kNone || effects.sounds.hit)) {
        AddCue(victim, volley.arrival, SoundOfHit(hit), effects.sounds.hit,
               cues);
      }
    }
    for (const double death : track.deaths) {
      if (!is_due(death)) continue;
      const Performance dead = PerformanceOf(track, death);
      AddCue(dead, death, SoundOfDeath(dead.effects()),
             dead.effects().sounds.death, cues);
    }
  }
  return cues;
}

std::vector<Cue> Stage::Engines(double time) const {
  constexpr float kHoverStrength = 0.5f;
  std::vector<Cue> cues;
  for (const Track& track : battle_.tracks) {
    if (!track.Exists(time) || !OnStage(track.At(time))) continue;
    const Performance unit = PerformanceOf(track, time);
    const Effects& effects = unit.effects();
    if (effects.body == Body::kFlesh && !effects.sounds.engine) continue;
    const bool flies = unit.kind() == UnitKind::kFlyer;
    // It is at its loudest at a radius a second.
    const float strength = std::max(Progress(unit.unit().speed, unit.radius()),
                                    flies ? kHoverStrength : 0);
    if (strength == 0) continue;
    AddCue(unit, time, flies ? BuiltInSound::kJet : BuiltInSound::kEngine,
           effects.sounds.engine, cues, strength);
  }
  return cues;
}

Performance Stage::PerformanceOf(const Track& track, double time) const {
  return {battle_, cast_, roles_, ground_, track, time};
}

std::span<const Volley> Stage::Volleys(const Track& track, double from,
                                       double to) const {
  const std::vector<Volley>& volleys = volleys_[&track - battle_.tracks.data()];
  return {std::ranges::lower_bound(volleys, from, {}, &Volley::time),
          std::ranges::upper_bound(volleys, to, {}, &Volley::time)};
}

void Stage::AddLiving(const Track& track, double time,
                      FilmPicture& picture) const {
  const Performance unit = PerformanceOf(track, time);
  const std::span<const Volley> recent =
      Volleys(track, time - kVolleySeconds, time);
  AddModels(unit.Alive(recent.empty() ? nullptr : &recent.back()), picture);
  EffectWriter effects(unit, 0, 0, picture);
  effects.Add(Kind::kContactShadow, 1, unit.foot());
  if (unit.altitude() < unit.radius())
    effects.Add(Kind::kTeamRing, 1, unit.foot());
}

void Stage::AddDead(const Track& track, double time,
                    FilmPicture& picture) const {
  const auto next = std::ranges::upper_bound(track.deaths, time + kInstant);
  if (next == track.deaths.begin()) return;
  const double seconds = std::max(time - next[-1], 0.0);
  if (seconds >= kStainSeconds) return;
  const Performance unit = PerformanceOf(track, next[-1]);
  if (const std::optional<Models> models = unit.Dead(seconds))
    AddModels(*models, picture);

  const Effects& own = unit.effects();
  const glm::vec3 floor = unit.foot() - glm::vec3(0, 0, unit.altitude());
  EffectWriter effects(unit, 0, seconds, picture);
  if (own.sprites.death) effects.Add(*own.sprites.death, unit.chest());
  if (own.own_death) return;
  effects.SetColor(own.blood);
  switch (own.death) {
    case DeathStyle::kBurn:
      effects.Add(Kind::kScorch, kStainSeconds, floor);
      if (!own.sprites.death)
        effects.Add(Kind::kExplosion, kExplosionSeconds, unit.chest());
      effects.Delay(kLandingSeconds);
      effects.Add(Kind::kFire, kCorpseSeconds,
                  floor + glm::vec3(0, 0, 0.4f * unit.radius()));
      break;
    case DeathStyle::kBurst:
      effects.Add(Kind::kPool, kStainSeconds, floor);
      if (!own.sprites.death)
        effects.Add(Kind::kBurst, kBurstSeconds, unit.chest());
      break;
    case DeathStyle::kFall:
      if (own.body == Body::kFlesh)
        effects.Add(Kind::kSplash, kBlastSeconds, unit.chest());
      effects.Delay(kLandingSeconds);
      effects.Add(Kind::kDust, kExplosionSeconds / 2, floor);
      if (own.body == Body::kFlesh) {
        effects.Add(Kind::kPool, kStainSeconds - kLandingSeconds, floor);
      }
      break;
    case DeathStyle::kNone:
      break;
  }
}

void Stage::AddVolley(const Track& track, const Volley& volley, double time,
                      FilmPicture& picture) const {
  // The muzzle moves with the unit for as long as it flashes.
  const Performance attacker =
      PerformanceOf(track, std::min(time, volley.time + kFlashSeconds));
  const Performance victim = PerformanceOf(battle_.tracks[volley.target],
                                           std::min(time, volley.arrival));
  const Effects& own = attacker.effects();
  const glm::vec3 muzzle = attacker.Alive(&volley).muzzle;
  const glm::vec3 wound =
      victim.chest() +
      0.5f * victim.radius() * DirectionOr(muzzle - victim.chest(), {0, 0, 1});
  const double flight = volley.arrival - volley.time;
  EffectWriter effects(
      attacker,
      static_cast<uint32_t>(&volley - volleys_[attacker.unit().id].data()),
      time - volley.time, picture);
  if (!volley.melee) {
    if (own.sprites.muzzle) {
      effects.Add(*own.sprites.muzzle, muzzle, wound - muzzle);
    } else if (own.muzzle != MuzzleStyle::kNone) {
      effects.Add(Kind::kMuzzleFlash, kFlashSeconds, muzzle, wound);
      if (own.muzzle == MuzzleStyle::kSmoke) {
        effects.Add(Kind::kMuzzleSmoke, kSmokeSeconds, muzzle, wound);
      }
    }
    // In the order of MissileStyle.
    constexpr Kind kMissiles[] = {Kind::kBullet, Kind::kShell, Kind::kRocket,
                                  Kind::kBolt,   Kind::kAcid,  Kind::kFlame};
    if (own.sprites.missile) {
      effects.Add(*own.sprites.missile,
                  glm::mix(muzzle, wound, Progress(time - volley.time, flight)),
                  wound - muzzle, flight);
    } else if (own.missile != MissileStyle::kNone) {
      effects.Add(kMissiles[static_cast<int>(own.missile)], flight, muzzle,
                  wound);
    }
  }

  effects.Delay(flight);
  if (own.sprites.hit) return effects.Add(*own.sprites.hit, wound);
  effects.SetSize(std::min(attacker.radius(), 1.5f * victim.radius()));
  switch (const HitStyle hit = HitOf(own, victim.effects(), volley.melee)) {
    case HitStyle::kSparks:
      return effects.Add(Kind::kSparks, kHitSeconds, wound);
    case HitStyle::kBlast:
      return effects.Add(Kind::kBlast, kBlastSeconds, wound);
    case HitStyle::kBlood:
    case HitStyle::kAcid:
      effects.SetColor(hit == HitStyle::kAcid ? kAcid : victim.effects().blood);
      return effects.Add(Kind::kSplash, kHitSeconds, wound, muzzle);
    case HitStyle::kNone:
      return;
  }
}

}  // namespace eyebake
