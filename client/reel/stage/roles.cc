#include "client/reel/stage/roles.h"

#include <algorithm>

#include "client/text/text.h"

namespace eyebake {
namespace {

// In radii.
constexpr float kCruisingHeight = 3;

int FindMember(std::span<const CastMember> cast, const std::string& name) {
  const auto found = std::ranges::find(
      cast, CaselessName(name),
      [](const CastMember& member) { return CaselessName(member.spec.name); });
  return found == cast.end() ? FilmActor::kMarker
                             : static_cast<int>(found - cast.begin());
}

}  // namespace

Role RoleOf(const std::string& type, std::span<const CastMember> cast) {
  Role role{.hull = FindMember(cast, type)};
  if (role.hull == FilmActor::kMarker) return role;
  const CastMember& hull = cast[role.hull];
  if (hull.turret_mount) role.turret = FindMember(cast, hull.spec.turret);
  role.effects = EffectsOf(hull);
  return role;
}

std::vector<Role> AssignRoles(const Battle& battle,
                              std::span<const CastMember> cast) {
  std::vector<Role> roles;
  for (const std::string& type : battle.types)
    roles.push_back(RoleOf(type, cast));
  return roles;
}

void FitToCast(std::span<const CastMember> cast, BattleLog& log) {
  const std::vector<Role> roles = AssignRoles(log.battle, cast);
  for (Track& track : log.battle.tracks) {
    for (Sample& sample : track.samples) {
      Unit& unit = sample.unit;
      if (roles[unit.type].hull == FilmActor::kMarker) continue;
      const CastMember& member = cast[roles[unit.type].hull];
      if (!log.has_size) unit.size = member.radius();
      if (!log.has_z && member.kind() == UnitKind::kFlyer) {
        unit.position.z = kCruisingHeight * member.radius();
      }
      if (member.kind() == UnitKind::kBuilding) {
        unit.heading = 0;
        const glm::vec3 half = glm::max(member.high, -member.low);
        unit.box = {2 * half.x, 2 * half.y, member.height()};
      }
    }
  }
}

}  // namespace eyebake
