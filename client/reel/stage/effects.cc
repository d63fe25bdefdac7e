#include "client/reel/stage/effects.h"

#include "client/reel/stage/animation.h"

namespace eyebake {
namespace {

Body UsualBody(const CastMember& member) {
  if (member.kind() != UnitKind::kGround || member.turret_mount) {
    return Body::kMachine;
  }
  // What is low and has no moving parts is a vehicle.
  return member.IsUpright() || member.spec.poses.size() > 1 ? Body::kFlesh
                                                            : Body::kMachine;
}

MissileStyle UsualMissile(const CastMember& member, Body body) {
  if (body == Body::kFlesh) {
    return member.kind() == UnitKind::kGround && member.IsUpright()
               ? MissileStyle::kBullet
               : MissileStyle::kAcid;
  }
  if (member.kind() == UnitKind::kFlyer) return MissileStyle::kRocket;
  return member.turret_mount || member.kind() == UnitKind::kBuilding
             ? MissileStyle::kShell
             : MissileStyle::kBullet;
}

MuzzleStyle UsualMuzzle(MissileStyle missile) {
  switch (missile) {
    case MissileStyle::kShell:
    case MissileStyle::kRocket:
      return MuzzleStyle::kSmoke;
    case MissileStyle::kAcid:
    case MissileStyle::kFlame:
      return MuzzleStyle::kNone;
    default:
      return MuzzleStyle::kFlash;
  }
}

std::optional<HitStyle> UsualHit(MissileStyle missile) {
  switch (missile) {
    case MissileStyle::kShell:
    case MissileStyle::kRocket:
      return HitStyle::kBlast;
    case MissileStyle::kAcid:
      return HitStyle::kAcid;
    case MissileStyle::kFlame:
      return HitStyle::kNone;
    default:
      return std::nullopt;
  }
}

DeathStyle UsualDeath(const CastMember& member, Body body) {
  // A game's sprite of a death takes the unit's place.
  if (member.sprites.death) return DeathStyle::kNone;
  if (body == Body::kMachine) return DeathStyle::kBurn;
  return member.kind() == UnitKind::kBuilding ? DeathStyle::kBurst
                                              : DeathStyle::kFall;
}

}  // namespace

Effects EffectsOf(const CastMember& member) {
  const FilmKeys& keys = member.film;
  Effects effects{.sprites = member.sprites, .sounds = keys.sounds};
  effects.body = keys.body.value_or(UsualBody(member));
  effects.blood = keys.blood.value_or(effects.blood);
  effects.missile =
      keys.missile.style.value_or(UsualMissile(member, effects.body));
  effects.always_shoots =
      member.sprites.missile ||
      (keys.missile.style && effects.missile != MissileStyle::kNone &&
       effects.missile != MissileStyle::kAcid);
  effects.muzzle = keys.muzzle.style.value_or(UsualMuzzle(effects.missile));
  effects.blow = keys.hit.style;
  effects.hit = keys.hit.style ? keys.hit.style : UsualHit(effects.missile);
  effects.death = keys.death.style.value_or(UsualDeath(member, effects.body));
  effects.own_death =
      !keys.death.style && DeathAnimation(member.spec) != nullptr;
  return effects;
}

MissileTraits TraitsOf(const Effects& effects) {
  using enum BuiltInSound;
  // In the order of MissileStyle.
  constexpr MissileTraits kTraits[] = {
      {0.55, 0.1, kRifle}, {1.1, 0.15, kCannon}, {1.1, 0.45, kRocket},
      {0.55, 0.2, kBeam},  {0.8, 0.35, kSpit},   {0.55, 0.45, kFlame},
      {0.55, 0.05, kRifle}};
  constexpr double kLeastSpriteFlight = 0.35;
  MissileTraits traits = kTraits[static_cast<int>(effects.missile)];
  if (effects.sprites.missile) {
    traits.flight_seconds = glm::max(traits.flight_seconds, kLeastSpriteFlight);
  }
  return traits;
}

HitStyle HitOf(const Effects& attacker, const Effects& victim, bool melee) {
  return (melee ? attacker.blow : attacker.hit)
      .value_or(victim.body == Body::kFlesh ? HitStyle::kBlood
                                            : HitStyle::kSparks);
}

}  // namespace eyebake
