// How a unit fires, wounds and dies: as the roster says, or as suits the unit.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_EFFECTS_H_
#define EYEBAKE_CLIENT_REEL_STAGE_EFFECTS_H_

#include "client/reel/sound/synthesis.h"
#include "client/reel/stage/cast.h"

namespace eyebake {

struct Effects {
  Body body = Body::kMachine;
  Rgba blood{120, 12, 12, 255};
  MissileStyle missile = MissileStyle::kBullet;
  // The roster gives it a gun, so it strikes no blows. What spits also bites.
  bool always_shoots = false;
  MuzzleStyle muzzle = MuzzleStyle::kFlash;
  // Of its missiles, and of its blows. Without one, the victim's body decides.
  std::optional<HitStyle> hit;
  std::optional<HitStyle> blow;
  DeathStyle death = DeathStyle::kBurn;
  // The unit's own animation shows its death, and needs nothing of ours.
  bool own_death = false;
  // Each takes the place of its style's look.
  EffectSprites sprites;
  SoundKeys sounds;
};

// The defaults above are a marker's.
Effects EffectsOf(const CastMember& member);

// What a missile's style decides.
struct MissileTraits {
  double reload_seconds;
  double flight_seconds;
  BuiltInSound sound;
};
MissileTraits TraitsOf(const Effects& effects);

HitStyle HitOf(const Effects& attacker, const Effects& victim, bool melee);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_EFFECTS_H_
