// eyebake: the client.

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "client/cli/command_line.h"
#include "client/text/text.h"
#include "common/version/version.h"

namespace eyebake {
namespace {

constexpr const char* kFooter = R"(Examples:
  eyebake init tank.png > roster.toml
  eyebake bake roster.toml -o out
  eyebake reel battle.csv --roster roster.toml -o film

Exit status: 0 done, 1 some jobs failed or a file was left alone, 2 bad input
or usage, 3 the farm is unreachable or refusing.)";

// Says so if `word`, the first argument, is neither a flag nor a command.
bool ReportUnknownCommand(const CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) {
    names.push_back(command->get_name());
  }
  if (word.starts_with('-') || std::ranges::count(names, word) > 0)
    return false;
  fmt::print(stderr,
             "eyebake: {} is not a command{}\nRun with --help for the list.\n",
             Quoted(word), DidYouMean(word, names));
  return true;
}

ExitCode Main(int argc, char** argv) {
  CLI::App app("Redraws top-down RTS sprites at eye level.", "eyebake");
  app.set_version_flag("--version", VersionLine("eyebake"));
  app.require_subcommand(1);
  ExitCode exit = ExitCode::kDone;
  AddCommands(app, exit);
  app.footer(kFooter);
  if (argc < 2) {
    fmt::print(stderr, "{}", app.help());
    return ExitCode::kBadInput;
  }
  if (ReportUnknownCommand(app, argv[1])) return ExitCode::kBadInput;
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
