// Art that comes from StarCraft's files, and the units that it brings along.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_STARCRAFT_ART_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_STARCRAFT_ART_H_

#include <optional>

#include "client/import/art/art.h"
#include "client/roster/roster.h"

namespace eyebake {

// Follows the tables to the frames without decoding any. The result refers to
// `log`.
std::optional<Art> OpenStarCraftArt(ImportLog& log);

// After each unit with a `unit_id`, adds its turret as NAME_turret, and the
// body parts that its script attaches as NAME_part, NAME_part2 and so on. A
// unit of that name that the roster has already is used instead, and takes its
// art from here if it says `part_of`.
void BringCompanions(Roster& roster, Problems& problems);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_STARCRAFT_ART_H_
