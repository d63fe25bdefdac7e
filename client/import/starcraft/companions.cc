// The units that a StarCraft unit brings along.

#include <algorithm>

#include "client/import/starcraft/game.h"
#include "client/import/starcraft/starcraft_art.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

struct Companion {
  std::string name;
  StarCraftKeys keys;
  UnitKind kind;
};

// Faults are left for the unit's import to report. The same tables fill in what
// the roster leaves open of `film`.
std::vector<Companion> FindCompanions(const RosterUnit& unit, FilmKeys& film) {
  ImportLog log(unit);
  Game game(log);
  if (!game.LoadTables().ok()) return {};
  const absl::StatusOr<int> image = game.ImageOfUnit(*unit.starcraft.unit_id);
  if (!image.ok()) return {};
  const absl::StatusOr<ImageArt> art =
      game.FindArt(*image, unit.starcraft.variant);
  if (!art.ok()) return {};
  StarCraftKeys keys = unit.starcraft;
  // All must be of one scale.
  keys.variant = art->variant;
  keys.sprite.clear();
  const auto has_art = [&](const absl::StatusOr<int>& id) {
    return id.ok() &&
           !absl::IsNotFound(game.FindArt(*id, keys.variant).status());
  };

  std::vector<Companion> companions;
  const UnitRecord& record = game.units()[*unit.starcraft.unit_id];
  if (!film.body) film.body = record.flesh ? Body::kFlesh : Body::kMachine;
  if (!film.missile.style && record.regenerates)
    film.missile.style = MissileStyle::kAcid;
  if (record.turret && !unit.key_lines.contains("turret") &&
      has_art(game.ImageOfUnit(*record.turret))) {
    keys.unit_id = record.turret;
    companions.push_back({unit.name + "_turret", keys, UnitKind::kTurret});
  }
  keys.unit_id.reset();
  int count = 0;
  for (const int part : game.PartsOf(*image)) {
    if (!has_art(part)) continue;
    keys.image_id = part;
    companions.push_back({fmt::format("{}_part{}", unit.name,
                                      ++count > 1 ? std::to_string(count) : ""),
                          keys, unit.kind.value_or(record.kind)});
  }
  return companions;
}

// A companion is drawn as its parent is, unless its own entry says otherwise.
void Inherit(const RosterUnit& parent, const Companion& companion,
             RosterUnit& child) {
  const auto inherit = [&](std::string_view key, auto& own, const auto& value) {
    if (!child.own_keys.contains(key)) own = value;
  };
  inherit("kind", child.kind, companion.kind);
  inherit("turret", child.turret, "");
  // A correction is of one unit's pictures.
  inherit("retouch", child.retouch, "");
  inherit("model", child.pose.model, std::nullopt);
  inherit("tilt", child.tilt, parent.tilt);
  inherit("art_scale", child.art_scale, parent.art_scale);
  PoseSettings::ForEach([&](auto group, auto member, const Setting& setting) {
    inherit(setting.name, child.settings.*group.*member,
            parent.settings.*group.*member);
  });
  child.FollowEyeCameraOf(parent);
  // A layer that is of no use in the body is of none in its parts.
  for (const auto& [key, path] : {std::pair("depth", &SheetKeys::depth),
                                  std::pair("normal", &SheetKeys::normal)}) {
    if (!parent.DropsLayer(key, parent.sheets.*path)) continue;
    inherit(key, child.sheets.*path, "");
    child.key_lines.emplace(key, parent.line);
  }
  const StarCraftKeys& keys = child.starcraft = companion.keys;
  child.parent = parent.name;
  child.recipe += fmt::format(
      "comes as {} with unit {}, image {}, variant {}, from\n{}", child.name,
      keys.unit_id.value_or(-1), keys.image_id.value_or(-1),
      static_cast<int>(*keys.variant), parent.recipe);
}

RosterUnit* FindByName(std::vector<RosterUnit>& units, std::string_view name) {
  const auto found = std::ranges::find(
      units, CaselessName(name),
      [](const RosterUnit& unit) { return CaselessName(unit.name); });
  return found == units.end() ? nullptr : &*found;
}

}  // namespace

void BringCompanions(Roster& roster, Problems& problems) {
  std::vector<RosterUnit>& units = roster.units;
  for (RosterUnit& unit : units) {
    if (!unit.parent.empty()) unit.starcraft = {};
  }
  for (size_t i = 0; i < units.size(); ++i) {
    const RosterUnit parent = units[i];
    if (parent.unreadable || !parent.starcraft.unit_id ||
        parent.starcraft.image_id || !parent.parent.empty()) {
      continue;
    }
    auto place = static_cast<std::ptrdiff_t>(i);
    for (const Companion& companion : FindCompanions(parent, units[i].film)) {
      if (companion.keys.unit_id) units[i].turret = companion.name;
      RosterUnit* child = FindByName(units, companion.name);
      if (!child) {
        child = &*units.insert(units.begin() + ++place, roster.defaults);
        child->name = companion.name;
        child->line = parent.line;
        child->parent = parent.name;
      }
      if (CaselessName(child->parent) == CaselessName(parent.name)) {
        Inherit(parent, companion, *child);
      }
    }
  }
  for (RosterUnit& unit : units) {
    if (unit.parent.empty() || unit.starcraft.used()) continue;
    unit.unreadable = true;
    problems.push_back(unit.ProblemAt(
        "part_of",
        fmt::format("no StarCraft unit {} brings along a unit of this name",
                    Quoted(unit.parent))));
  }
}

}  // namespace eyebake
