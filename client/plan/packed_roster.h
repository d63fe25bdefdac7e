// Reads a roster and packs the art of the units that are wanted.

#ifndef EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_
#define EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "client/plan/packed_unit.h"
#include "client/plan/stash.h"

namespace eyebake {

// Knows its units by name. Their poses stay in a stash until they are loaded.
class PackedRoster {
 public:
  struct Unit {
    std::string name;
    // False for one that is only there for what it tells of a wanted one.
    bool wanted = true;
    // Indices into units(), or -1: its turret, and the hull that seats it.
    int turret = -1;
    int hull = -1;
    // The same, but with attached parts counted as turrets: one camera drew
    // them all.
    int top = -1;
    int body = -1;
  };

  // The units that `only` names, with their turrets and parts; all if it is
  // empty. Every core decodes. The result is of no use if problems were added.
  static PackedRoster Pack(const Roster& roster,
                           const std::vector<std::string>& only,
                           const std::filesystem::path& cache,
                           Problems& problems);

  std::span<const Unit> units() const { return units_; }
  // The few whose tilts serve a unit that has none. `only` does not change
  // them.
  std::span<const int> tilt_lenders() const { return tilt_lenders_; }
  absl::StatusOr<PackedUnit> Load(int unit) const;

  // Has the art decoded anew next time, after a blob failed its digest.
  void DiscardArt() const;

 private:
  struct Stashed {
    std::string file;
    Stash::Ticket record;
  };

  std::unique_ptr<Stash> stash_ = std::make_unique<Stash>();
  std::vector<Unit> units_;
  std::vector<int> tilt_lenders_;
  // One for each unit.
  std::vector<Stashed> stashed_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_
