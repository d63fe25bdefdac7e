// Gives each type of a battle log its baked unit.

#ifndef EYEBAKE_CLIENT_REEL_ROLES_H_
#define EYEBAKE_CLIENT_REEL_ROLES_H_

#include <span>
#include <string>
#include <vector>

#include "client/reel/log/battle_log.h"
#include "client/reel/studio.h"

namespace eyebake {

struct Role {
  // Into the cast, or FilmActor::kMarker if it has no such member.
  int hull = FilmActor::kMarker;
  int turret = FilmActor::kMarker;
};

// One per type of the battle.
std::vector<Role> AssignRoles(const Battle& battle,
                              std::span<const CastMember> cast);

// The radius of a ball that stands for the model.
float RadiusOf(const CastMember& member);

// Where the log gives no sizes they become the models', and where it gives no
// heights, flyers take off.
void FitToCast(std::span<const CastMember> cast, BattleLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_ROLES_H_
