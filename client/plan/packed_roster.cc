#include "client/plan/packed_roster.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <set>
#include <thread>

#include "client/inspect/console.h"
#include "client/text/text.h"
#include "common/process.h"
#include "common/status.h"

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

// `units` has one entry for each of `needed`.
void LinkTurrets(std::span<const RosterUnit* const> needed,
                 std::vector<PackedRoster::Unit>& units) {
  std::map<std::string, int> index_of;
  for (int i = 0; i < std::ssize(units); ++i) {
    index_of[Lowercase(units[i].name)] = i;
  }
  for (int i = 0; i < std::ssize(units); ++i) {
    const auto turret = index_of.find(Lowercase(needed[i]->turret));
    if (turret == index_of.end()) continue;
    units[i].turret = turret->second;
    if (units[turret->second].hull < 0) units[turret->second].hull = i;
  }
}

}  // namespace

PackedRoster PackedRoster::Pack(const Roster& roster,
                                const std::vector<std::string>& only,
                                const std::filesystem::path& cache,
                                Problems& problems) {
  const std::vector<const RosterUnit*> chosen =
      ChooseUnits(roster, only, problems);
  const std::set<const RosterUnit*> wanted(chosen.begin(), chosen.end());
  const std::vector<const RosterUnit*> needed = WithHulls(roster, wanted);

  PackedRoster packed;
  for (const RosterUnit* unit : needed) {
    packed.units_.push_back({unit->name, wanted.contains(unit)});
  }
  LinkTurrets(needed, packed.units_);

  packed.stashed_.resize(needed.size());
  std::vector<Problems> found(needed.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t i = next++; i < needed.size(); i = next++) {
      if (auto record = PackUnit(*needed[i], cache, found[i])) {
        packed.stashed_[i] = {record->file,
                              packed.stash_->Put(std::move(record->bytes))};
      }
    }
  };
  {
    std::vector<std::jthread> threads(
        std::min(UsableCores(), kMaxImportThreads));
    for (std::jthread& thread : threads) thread = std::jthread(work);
  }
  PrunePackedUnits(cache);
  for (const Problems& more : found) {
    problems.insert(problems.end(), more.begin(), more.end());
  }
  return packed;
}

absl::StatusOr<PackedUnit> PackedRoster::Load(int unit) const {
  ASSIGN_OR_RETURN(std::string bytes, stash_->Get(stashed_[unit].record));
  return PackedRecord{stashed_[unit].file, std::move(bytes)}.Unpack();
}

void PackedRoster::DiscardArt() const {
  std::error_code ignored;
  for (const Stashed& unit : stashed_) {
    std::filesystem::remove(unit.file, ignored);
  }
}

}  // namespace eyebake
