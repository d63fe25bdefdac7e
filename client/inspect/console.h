// What `init`, `check` and `pin` share.

#ifndef EYEBAKE_CLIENT_INSPECT_CONSOLE_H_
#define EYEBAKE_CLIENT_INSPECT_CONSOLE_H_

#include <string>
#include <vector>

#include "client/commands/exit_code.h"
#include "client/roster/roster.h"

namespace eyebake {

// Lists the problems on stderr, in order. kBadInput if there are any.
ExitCode ReportProblems(Problems problems);

// The units that `only` names, and their turrets and parts; all if it is empty.
std::vector<const RosterUnit*> ChooseUnits(const Roster& roster,
                                           const std::vector<std::string>& only,
                                           Problems& problems);

// "1 pose", "2 poses".
std::string Counted(size_t count, std::string_view noun);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_CONSOLE_H_
