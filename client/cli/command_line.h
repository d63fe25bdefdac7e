// The flags of `eyebake`. Each function adds a group of commands to the
// program; the one that is given leaves its result in `exit`.

#ifndef EYEBAKE_CLIENT_CLI_COMMAND_LINE_H_
#define EYEBAKE_CLIENT_CLI_COMMAND_LINE_H_

#include "client/console/exit_code.h"

namespace CLI {
class App;
}  // namespace CLI

namespace eyebake {

// bake, submit, fetch, status, jobs, watch, cancel, retry, workers, drain.
void AddFarmCommands(CLI::App& app, ExitCode& exit);
// init, check, pin.
void AddRosterCommands(CLI::App& app, ExitCode& exit);
// rank, reel.
void AddFilmCommands(CLI::App& app, ExitCode& exit);
// Call it last: it completes the commands that are there.
void AddCompletionCommand(CLI::App& app);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_CLI_COMMAND_LINE_H_
