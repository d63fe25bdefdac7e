// Reads a roster and packs the art of the units that are wanted.

#ifndef EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_
#define EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/plan/packed_unit.h"

namespace eyebake {

struct PlannedUnit : PackedUnit {
  // False for a hull that is only there to seat a wanted turret.
  bool wanted = true;
  // Indices into the same list, or -1: its turret, and the hull that seats it.
  int turret = -1;
  int hull = -1;
};

// The units that `only` names, with their turrets and parts; all if it is
// empty. Every core decodes. The result is of no use if problems were added.
std::vector<PlannedUnit> PackRoster(const Roster& roster,
                                    const std::vector<std::string>& only,
                                    const std::filesystem::path& cache,
                                    Problems& problems);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_PLAN_PACKED_ROSTER_H_
