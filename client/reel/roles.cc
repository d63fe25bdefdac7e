#include "client/reel/roles.h"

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

std::vector<Role> AssignRoles(const Battle& battle,
                              std::span<const CastMember> cast) {
  std::vector<Role> roles;
  for (const std::string& type : battle.types) {
    Role& role = roles.emplace_back(Role{.hull = FindMember(cast, type)});
    if (role.hull != FilmActor::kMarker && cast[role.hull].turret_mount) {
      role.turret = FindMember(cast, cast[role.hull].spec.turret);
    }
  }
  return roles;
}

float RadiusOf(const CastMember& member) {
  const glm::vec3 box = member.high - member.low;
  return std::max({(box.x + box.y) / 4, box.z / 2, 1.0f});
}

void FitToCast(std::span<const CastMember> cast, BattleLog& log) {
  const std::vector<Role> roles = AssignRoles(log.battle, cast);
  for (Track& track : log.battle.tracks) {
    for (Sample& sample : track.samples) {
      Unit& unit = sample.unit;
      if (roles[unit.type].hull == FilmActor::kMarker) continue;
      const CastMember& member = cast[roles[unit.type].hull];
      if (!log.has_size) unit.size = RadiusOf(member);
      if (!log.has_z && member.spec.camera.kind == UnitKind::kFlyer) {
        unit.position.z = kCruisingHeight * RadiusOf(member);
      }
    }
  }
}

}  // namespace eyebake
