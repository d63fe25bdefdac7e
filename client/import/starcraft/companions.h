// The units that a StarCraft unit brings along.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_COMPANIONS_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_COMPANIONS_H_

#include "client/roster/roster.h"

namespace eyebake {

// After each unit with a `unit_id`, adds its turret as NAME_turret, and the
// body parts that its script attaches as NAME_part, NAME_part2 and so on. A
// unit of that name that the roster has already is used instead, and takes its
// art from here if it says `part_of`.
void BringCompanions(Roster& roster, Problems& problems);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_COMPANIONS_H_
