// eyebake: the client.

#include <CLI/CLI.hpp>

#include "client/cli/command_line.h"
#include "common/version/version.h"

namespace eyebake {
namespace {

constexpr const char* kFooter = R"(Examples:
  eyebake init tank.png > roster.toml
  eyebake bake roster.toml -o out
  eyebake reel battle.csv --roster roster.toml -o film

Exit status: 0 done, 1 some jobs failed, 2 bad input or usage, 3 the farm is
unreachable or refusing.)";

ExitCode Main(int argc, char** argv) {
  CLI::App app("Redraws top-down RTS sprites at eye level.", "eyebake");
  app.set_version_flag("--version", VersionLine("eyebake"));
  app.require_subcommand(1);
  ExitCode exit = ExitCode::kDone;
  AddRosterCommands(app, exit);
  AddFarmCommands(app, exit);
  AddFilmCommands(app, exit);
  AddCompletionCommand(app);
  app.footer(kFooter);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitCode::kDone : ExitCode::kBadInput;
  }
  return exit;
}

}  // namespace
}  // namespace eyebake

int main(int argc, char** argv) {
  return static_cast<int>(eyebake::Main(argc, argv));
}
