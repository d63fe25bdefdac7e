#include <map>
#include <set>

#include "client/import/import.h"
#include "client/import/starcraft/starcraft_art.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

// By name in lower case.
using UnitIndex = std::map<std::string, RosterUnit*>;

UnitIndex IndexUnits(Roster& roster, Problems& problems) {
  UnitIndex index;
  for (RosterUnit& unit : roster.units) {
    if (unit.name.empty()) continue;
    const auto [first, is_new] = index.emplace(CaselessName(unit.name), &unit);
    if (is_new) continue;
    problems.push_back(unit.ProblemAt(
        "name",
        fmt::format("the unit on line {} has that name too, letter case "
                    "aside; rename one",
                    first->second->line)));
  }
  return index;
}

void LinkTurret(RosterUnit& hull, const UnitIndex& index, Problems& problems) {
  const auto found = index.find(CaselessName(hull.turret));
  if (found == index.end()) {
    std::vector<std::string> names;
    for (const auto& [key, unit] : index) {
      if (unit != &hull) names.push_back(unit->name);
    }
    problems.push_back(hull.ProblemAt(
        "turret",
        fmt::format("its turret {} is no unit of the roster{}",
                    Quoted(hull.turret), DidYouMean(hull.turret, names))));
    hull.turret.clear();
    return;
  }
  RosterUnit& turret = *found->second;
  hull.turret = turret.name;
  hull.recipe += fmt::format("carries {}\n", turret.name);
  if (turret.kind) return;
  turret.kind = UnitKind::kTurret;
  turret.recipe += "is carried\n";
}

void BreakCycle(RosterUnit& hull, const UnitIndex& index, Problems& problems) {
  constexpr int kMaxStack = 8;
  const RosterUnit* top = &hull;
  for (int height = 0; !top->turret.empty(); ++height) {
    top = index.at(CaselessName(top->turret));
    if (top != &hull && height < kMaxStack) continue;
    problems.push_back(hull.ProblemAt(
        "turret",
        fmt::format("its turrets form a circle, or a stack of over {}",
                    kMaxStack)));
    hull.turret.clear();
    return;
  }
}

// From the bottom of each stack up. A turret that several hulls share follows
// the first.
void PassOnEyeCameras(Roster& roster, const UnitIndex& index) {
  std::set<std::string> carried;
  for (const RosterUnit& unit : roster.units) carried.insert(unit.turret);
  std::set<std::string> done;
  for (const RosterUnit& base : roster.units) {
    if (carried.contains(base.name)) continue;
    for (const RosterUnit* hull = &base;
         !hull->turret.empty() && done.insert(hull->turret).second;) {
      RosterUnit* turret = index.at(CaselessName(hull->turret));
      turret->FollowEyeCameraOf(*hull);
      hull = turret;
    }
  }
}

}  // namespace

Roster LoadRoster(const std::filesystem::path& path, Problems& problems) {
  Roster roster = ReadRoster(path, problems);
  CompleteRoster(roster, problems);
  return roster;
}

void CompleteRoster(Roster& roster, Problems& problems) {
  BringCompanions(roster, problems);
  const UnitIndex index = IndexUnits(roster, problems);
  for (RosterUnit& unit : roster.units) {
    if (!unit.turret.empty()) LinkTurret(unit, index, problems);
  }
  for (RosterUnit& unit : roster.units) BreakCycle(unit, index, problems);
  PassOnEyeCameras(roster, index);
}

std::vector<const RosterUnit*> ChooseUnits(const Roster& roster,
                                           const std::vector<std::string>& only,
                                           Problems& problems) {
  std::vector<std::string> names;
  for (const RosterUnit& unit : roster.units) names.push_back(unit.name);
  std::set<std::string> wanted;
  for (const std::string& name : only) {
    wanted.insert(CaselessName(name));
    if (std::ranges::count(names, CaselessName(name), CaselessName) > 0)
      continue;
    problems.push_back({roster.path, 0,
                        fmt::format("there is no unit {}{}", Quoted(name),
                                    DidYouMean(name, names))});
  }
  std::vector<const RosterUnit*> chosen;
  for (size_t before = 0;
       std::exchange(before, wanted.size()) < wanted.size();) {
    for (const RosterUnit& unit : roster.units) {
      if (!unit.parent.empty() && wanted.contains(CaselessName(unit.parent))) {
        wanted.insert(CaselessName(unit.name));
      }
      if (!unit.turret.empty() && wanted.contains(CaselessName(unit.name))) {
        wanted.insert(CaselessName(unit.turret));
      }
    }
  }
  for (const RosterUnit& unit : roster.units) {
    if (only.empty() || wanted.contains(CaselessName(unit.name))) {
      chosen.push_back(&unit);
    }
  }
  return chosen;
}

}  // namespace eyebake
