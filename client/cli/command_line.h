// The commands and flags of `eyebake`.

#ifndef EYEBAKE_CLIENT_CLI_COMMAND_LINE_H_
#define EYEBAKE_CLIENT_CLI_COMMAND_LINE_H_

#include "client/console/console.h"

namespace CLI {
class App;
}  // namespace CLI

namespace eyebake {

// The command that is given leaves its result in `exit`.
void AddCommands(CLI::App& app, ExitCode& exit);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_CLI_COMMAND_LINE_H_
