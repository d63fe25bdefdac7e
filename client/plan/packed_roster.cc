#include "client/plan/packed_roster.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "client/inspect/console.h"
#include "client/text/text.h"
#include "common/process.h"

namespace eyebake {
namespace {

// Each thread holds a unit's decoded sheets.
constexpr int kMaxImportThreads = 8;

// `wanted`, and the first hull of each turret among them, in the roster's
// order: a turret bakes the same whether or not its hull was asked for.
std::vector<const RosterUnit*> WithHulls(const Roster& roster,
                                         std::set<const RosterUnit*> wanted) {
  std::map<std::string, const RosterUnit*> hull_of;
  for (const RosterUnit& unit : roster.units) {
    hull_of.emplace(Lowercase(unit.turret), &unit);
  }
  hull_of.erase("");
  for (std::vector<const RosterUnit*> open(wanted.begin(), wanted.end());
       !open.empty();) {
    const auto hull = hull_of.find(Lowercase(open.back()->name));
    open.pop_back();
    if (hull != hull_of.end() && wanted.insert(hull->second).second) {
      open.push_back(hull->second);
    }
  }
  // They point into one vector, so the set is in its order.
  return {wanted.begin(), wanted.end()};
}

void LinkTurrets(std::vector<PlannedUnit>& units) {
  std::map<std::string, int> index_of;
  for (int i = 0; i < std::ssize(units); ++i) {
    index_of[Lowercase(units[i].spec.name)] = i;
  }
  for (int i = 0; i < std::ssize(units); ++i) {
    const auto turret = index_of.find(Lowercase(units[i].spec.turret));
    if (turret == index_of.end()) continue;
    units[i].turret = turret->second;
    if (units[turret->second].hull < 0) units[turret->second].hull = i;
  }
}

}  // namespace

std::vector<PlannedUnit> PackRoster(const Roster& roster,
                                    const std::vector<std::string>& only,
                                    const std::filesystem::path& cache,
                                    Problems& problems) {
  const std::vector<const RosterUnit*> chosen =
      ChooseUnits(roster, only, problems);
  const std::set<const RosterUnit*> wanted(chosen.begin(), chosen.end());
  const std::vector<const RosterUnit*> needed = WithHulls(roster, wanted);

  std::vector<std::optional<PackedUnit>> packed(needed.size());
  std::vector<Problems> found(needed.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < needed.size(); i = next++) {
      packed[i] = PackUnit(*needed[i], cache, found[i]);
    }
  };
  {
    std::vector<std::jthread> threads(
        std::min(UsableCores(), kMaxImportThreads));
    for (std::jthread& thread : threads) thread = std::jthread(work);
  }
  PrunePackedUnits(cache);

  std::vector<PlannedUnit> units;
  for (size_t i = 0; i < needed.size(); ++i) {
    problems.insert(problems.end(), found[i].begin(), found[i].end());
    if (packed[i])
      units.push_back({*std::move(packed[i]), wanted.contains(needed[i])});
  }
  LinkTurrets(units);
  return units;
}

}  // namespace eyebake
