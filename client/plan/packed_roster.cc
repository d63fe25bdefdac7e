#include "client/plan/packed_roster.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "client/import/import.h"
#include "client/text/text.h"
#include "common/cgroup.h"
#include "common/status.h"
#include "common/wire/ports.h"

namespace eyebake {
namespace {

// Each thread holds a unit's decoded sheets.
constexpr int kMaxImportThreads = 8;

// They point into one vector, so a set of them is in the roster's order.
using UnitSet = std::set<const RosterUnit*>;

// `units`, and all that are joined to them as hull, turret or part: a unit
// bakes the same whether or not those were asked for.
UnitSet WithKin(const Roster& roster, UnitSet units) {
  std::map<std::string, const RosterUnit*> by_name;
  for (const RosterUnit& unit : roster.units) {
    by_name.emplace(CaselessName(unit.name), &unit);
  }
  by_name.erase("");
  std::multimap<const RosterUnit*, const RosterUnit*> kin;
  UnitSet seated;
  for (const RosterUnit& unit : roster.units) {
    if (const auto turret = by_name.find(CaselessName(unit.turret));
        turret != by_name.end()) {
      kin.emplace(&unit, turret->second);
      if (seated.insert(turret->second).second)
        kin.emplace(turret->second, &unit);
    }
    if (const auto parent = by_name.find(CaselessName(unit.parent));
        parent != by_name.end()) {
      kin.insert({{&unit, parent->second}, {parent->second, &unit}});
    }
  }
  for (std::vector open(units.begin(), units.end()); !open.empty();) {
    const auto [first, last] = kin.equal_range(open.back());
    open.pop_back();
    for (auto it = first; it != last; ++it) {
      if (units.insert(it->second).second) open.push_back(it->second);
    }
  }
  return units;
}

// The roster's first few bodies that turn or state their tilt, made up with
// those that may have normals or walls. Being few, they leave `--only` quick,
// and keep an edit to any other unit from mattering.
UnitSet ChooseTiltLenders(const Roster& roster) {
  UnitSet lenders;
  std::vector<const RosterUnit*> stills;
  for (const RosterUnit& unit : roster.units) {
    if (lenders.size() == port::kMaxOtherTilts) break;
    if (unit.kind == UnitKind::kTurret || !unit.parent.empty()) continue;
    const TiltClue clue = TiltClueOf(unit);
    if (clue == TiltClue::kFirm) lenders.insert(&unit);
    if (clue == TiltClue::kOneView) stills.push_back(&unit);
  }
  for (const RosterUnit* unit : stills) {
    if (lenders.size() < port::kMaxOtherTilts) lenders.insert(unit);
  }
  return lenders;
}

// `units` has one entry for each of `needed`.
void LinkKin(std::span<const RosterUnit* const> needed,
             std::vector<PackedRoster::Unit>& units) {
  std::map<std::string, int> index_of;
  for (int i = 0; i < std::ssize(units); ++i) {
    index_of[CaselessName(needed[i]->name)] = i;
  }
  for (int i = 0; i < std::ssize(units); ++i) {
    const auto turret = index_of.find(CaselessName(needed[i]->turret));
    if (turret == index_of.end()) continue;
    units[i].turret = units[i].top = turret->second;
    PackedRoster::Unit& carried = units[turret->second];
    if (carried.hull < 0) carried.hull = carried.body = i;
  }
  for (int i = 0; i < std::ssize(units); ++i) {
    const auto parent = index_of.find(CaselessName(needed[i]->parent));
    if (parent == index_of.end()) continue;
    units[i].body = parent->second;
    if (units[parent->second].top < 0) units[parent->second].top = i;
  }
}

}  // namespace

PackedRoster PackRoster(const Roster& roster,
                        const std::vector<std::string>& only,
                        const std::filesystem::path& cache,
                        Problems& problems) {
  const std::vector<const RosterUnit*> chosen =
      ChooseUnits(roster, only, problems);
  const UnitSet wanted(chosen.begin(), chosen.end());
  const UnitSet required = WithKin(roster, wanted);
  const bool all_stated = std::ranges::all_of(
      required, [](const RosterUnit* unit) { return unit->tilt.has_value(); });
  const UnitSet lenders = all_stated ? UnitSet() : ChooseTiltLenders(roster);
  std::vector<const RosterUnit*> needed;
  std::ranges::set_union(required, lenders, std::back_inserter(needed));

  PackedRoster packed{std::vector<PackedRoster::Unit>(needed.size())};
  std::vector<Problems> found(needed.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < needed.size(); i = next++) {
      packed.units[i] = {
          PackUnit(*needed[i], cache, found[i]).value_or(PackedUnit()),
          wanted.contains(needed[i])};
    }
  };
  {
    std::vector<std::jthread> threads(
        std::min(UsableCores(), kMaxImportThreads));
    for (std::jthread& thread : threads) thread = std::jthread(work);
  }
  PrunePackedUnits(cache);
  LinkKin(needed, packed.units);
  for (int i = 0; i < std::ssize(needed); ++i) {
    // A lender's faults do not stop the bake of another unit.
    if (required.contains(needed[i])) {
      problems.insert(problems.end(), found[i].begin(), found[i].end());
    }
    if (lenders.contains(needed[i]) && !packed.units[i].file.empty()) {
      packed.tilt_lenders.push_back(i);
    }
  }
  return packed;
}

}  // namespace eyebake
