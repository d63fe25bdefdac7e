// Gives each type of a battle log its baked unit, and each player a colour.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_ROLES_H_
#define EYEBAKE_CLIENT_REEL_STAGE_ROLES_H_

#include <iterator>
#include <span>
#include <string>
#include <vector>

#include "client/reel/log/battle_log.h"
#include "client/reel/stage/effects.h"
#include "common/colors.h"
#include "common/film/script.h"

namespace eyebake {

struct Role {
  // Into the cast, or FilmActor::kMarker if it has no such member.
  int hull = FilmActor::kMarker;
  int turret = FilmActor::kMarker;
  Effects effects;
};

Role RoleOf(const std::string& type, std::span<const CastMember> cast);

// One per type of the battle.
std::vector<Role> AssignRoles(const Battle& battle,
                              std::span<const CastMember> cast);

// Where the log gives no sizes they become the models', and where it gives no
// heights, flyers take off. Buildings get their boxes, and face as their art
// does.
void FitToCast(std::span<const CastMember> cast, BattleLog& log);

// A player's colour. `player` is as Sample has it. Past eight, they repeat.
inline Rgba TeamColor(int player) {
  return kPlayerColors[player % std::ssize(kPlayerColors)];
}

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_ROLES_H_
