// Reads a roster and packs the art of the units that are wanted.

#ifndef EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_
#define EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/plan/packed_unit.h"

namespace eyebake {

struct PackedRoster {
  struct Unit : PackedUnit {
    // False for one that is only there for what it tells of a wanted one.
    bool wanted = true;
    // Indices into `units`, or -1: its turret, and the hull that seats it.
    int turret = -1;
    int hull = -1;
    // The same, but with attached parts counted as turrets: one camera drew
    // them all.
    int top = -1;
    int body = -1;
  };

  std::vector<Unit> units;
  // The few whose tilts serve a unit that has none. `only` does not change
  // them.
  std::vector<int> tilt_lenders;
};

// The units that `only` names, with their turrets and parts; all if it is
// empty. Several threads decode. The result is of no use if problems were
// added.
PackedRoster PackRoster(const Roster& roster,
                        const std::vector<std::string>& only,
                        const std::filesystem::path& cache, Problems& problems);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_
