#include "client/cli/command_line.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <memory>

#include "client/commands/bake.h"
#include "client/commands/farm_studio.h"
#include "client/commands/manage.h"
#include "client/inspect/inspect.h"
#include "client/reel/rank.h"
#include "common/outputs.h"
#include "common/rpc/farm_flags.h"

namespace eyebake {
namespace {

// A subcommand, and the options that its flags fill in.
template <typename Options>
struct Command {
  CLI::App& app;
  Options& options;
};

struct Help {
  const char* name;
  const char* summary;
  const char* example;
};

template <typename Options>
Command<Options> AddCommand(CLI::App& parent, const Help& help,
                            ExitCode (*run)(const Options&), ExitCode& exit) {
  const auto options = std::make_shared<Options>();
  CLI::App& app = *parent.add_subcommand(help.name, help.summary);
  app.footer(fmt::format("Example:\n  eyebake {} {}", help.name, help.example));
  app.callback([options, run, &exit] { exit = run(*options); });
  return {app, *options};
}

void AddJson(CLI::App& app, bool& json) {
  app.add_flag("--json", json, "Print the result as JSON");
}

template <typename Path>
void AddOut(CLI::App& app, Path& out, bool& force) {
  app.add_option("-o,--out", out, "The folder for the results")
      ->type_name("OUT")
      ->required();
  app.add_flag("--force", force,
               "Replace files in OUT that eyebake did not write, or that were "
               "edited since; never an input");
}

void AddOnly(CLI::App& app, std::vector<std::string>& only) {
  app.add_option("--only", only,
                 "Only this unit and its turret; may be repeated")
      ->type_name("UNIT")
      ->allow_extra_args(false);
}

void AddBatchFlags(CLI::App& app, SubmitOptions& options) {
  AddFarmFlags(app, options.farm);
  app.add_option("--data", options.data,
                 "The cache of decoded art and, without --server, of results "
                 "(default: ~/.cache/eyebake)")
      ->type_name("DIR");
  app.add_option("--owner", options.owner,
                 "Whose batch it is, on a farm without tokens (default: you)");
  app.add_option("--priority", options.priority,
                 "Among your own batches, higher goes first");
}

void AddSubmitFlags(CLI::App& app, SubmitOptions& options) {
  app.add_option("ROSTER", options.roster, "The roster, in TOML")->required();
  AddOnly(app, options.only);
  app.add_option("--outputs", options.outputs,
                 fmt::format("Any of {}", fmt::join(OutputNames(), ", ")))
      ->type_name("LIST")
      ->capture_default_str();
  AddBatchFlags(app, options);
  app.add_option("--name", options.name,
                 "A name by which teammates can fetch it");
  app.add_flag("--keep", options.keep, "Never evict its results from the farm");
  AddJson(app, options.json);
}

void AddBakingCommands(CLI::App& app, ExitCode& exit) {
  const auto bake = AddCommand(
      app,
      {"bake", "Bake a roster into a folder", "roster.toml -o out --watch"},
      RunBake, exit);
  AddOut(bake.app, bake.options.out.folder, bake.options.out.force);
  AddSubmitFlags(bake.app, bake.options);
  bake.app.add_flag("--watch", bake.options.watch,
                    "Bake again whenever art is saved");

  const auto submit =
      AddCommand(app,
                 {"submit", "Hand a roster to a farm",
                  "roster.toml --server bake.lan --name nightly"},
                 RunSubmit, exit);
  AddSubmitFlags(submit.app, submit.options);

  const auto fetch =
      AddCommand(app,
                 {"fetch", "Copy a batch's results into a folder",
                  "nightly -o out --wait"},
                 RunFetch, exit);
  fetch.app.add_option("BATCH", fetch.options.batch, "An id, or a name")
      ->required();
  AddOut(fetch.app, fetch.options.out.folder, fetch.options.out.force);
  fetch.app.add_flag("--wait", fetch.options.wait, "Wait for the batch to end");
  AddFarmFlags(fetch.app, fetch.options.farm);
  AddJson(fetch.app, fetch.options.json);
}

void AddManagingCommands(CLI::App& app, ExitCode& exit) {
  using enum ManageAction;
  const auto add = [&](const Help& help, ManageAction action,
                       const char* subject) {
    const auto command = AddCommand(app, help, RunManage, exit);
    command.options.action = action;
    if (subject != nullptr) {
      command.app
          .add_option(subject, command.options.subject, "An id, or a name")
          ->required();
    }
    AddFarmFlags(command.app, command.options.farm);
    AddJson(command.app, command.options.json);
    return command;
  };
  const auto add_paging = [](Command<ManageOptions> command, const char* flag) {
    command.app.add_option(flag, command.options.from, "Where the page starts")
        ->check(CLI::Range(int64_t{0}, INT64_MAX));
    command.app
        .add_option("--limit", command.options.limit, "The size of a page")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
  };
  const auto status =
      add({"status", "Show a batch, or list them", "12"}, kStatus, "BATCH");
  status.app.get_option("BATCH")->required(false);
  add_paging(status, "--before");
  const auto jobs =
      add({"jobs", "List a batch's jobs, with errors and logs", "12 --failed"},
          kJobs, "BATCH");
  jobs.app.add_flag("--failed", jobs.options.failed_only,
                    "Only those that failed");
  add_paging(jobs, "--from");
  add({"watch", "Follow a batch to its end", "12"}, kWatch, "BATCH");
  add({"cancel", "Stop a batch, and let its results go", "12"}, kCancel,
      "BATCH");
  add({"retry", "Queue a batch's failed jobs again", "12"}, kRetry, "BATCH");
  add({"workers", "List the farm's workers", "--json"}, kWorkers, nullptr);
  add({"drain", "Have a worker finish its jobs and leave", "desk-3"}, kDrain,
      "WORKER")
      .app.get_option("WORKER")
      ->description("As `eyebake workers` lists it");
}

template <typename Options>
void AddBattleFlags(CLI::App& app, Options& options) {
  app.add_option("BATTLE", options.battle, "The log, in CSV or JSON Lines")
      ->required();
  app.add_flag("--y-down", options.log.y_down,
               "The log's y runs down the screen");
  app.add_option("--scale", options.log.scale,
                 "Art pixels per unit of the log");
  app.add_option("--ticks-per-second", options.log.ticks_per_second,
                 "The log's time is in ticks, so many to a second");
  app.add_option("--weight", options.weights,
                 "A feature's weight; may be repeated")
      ->type_name("FEATURE=N")
      ->allow_extra_args(false);
}

struct ReelCommand {
  ReelOptions reel;
  SubmitOptions farm;
  std::string director = "planned";
  bool camera_only = false;
};

ExitCode RunReelCommand(const ReelCommand& command) {
  ReelOptions options = command.reel;
  if (command.director == "classic") options.director = DirectorKind::kClassic;
  return command.camera_only ? RunReel(options, nullptr)
                             : RunReelOnFarm(options, command.farm);
}

// The flags of `command`, as words for the shell.
std::string Flags(const CLI::App& command) {
  std::string words;
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) words += " --" + name;
  }
  return words;
}

std::string BashCompletion(const CLI::App& app) {
  std::string commands;
  std::string cases;
  for (const CLI::App* command : app.get_subcommands({})) {
    commands += " " + command->get_name();
    cases += fmt::format("    {}) words='{}' ;;\n", command->get_name(),
                         Flags(*command));
  }
  return fmt::format(R"(_eyebake() {{
  local words current=${{COMP_WORDS[COMP_CWORD]}}
  if ((COMP_CWORD == 1)); then
    words='{}{}'
  elif [[ $current == -* ]]; then
    case ${{COMP_WORDS[1]}} in
{}    esac
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}}
complete -o default -F _eyebake eyebake
)",
                     commands, Flags(app), cases);
}

void AddRosterCommands(CLI::App& app, ExitCode& exit) {
  const auto init = AddCommand(
      app, {"init", "Write a roster for some art", "art/ -o roster.toml"},
      RunInit, exit);
  init.app
      .add_option(
          "ART", init.options.art,
          "Sheets, atlases, or a folder of them or of StarCraft's files")
      ->required();
  init.app
      .add_option("-o,--out", init.options.out,
                  "The roster to write, with paths relative to it; by default "
                  "it is printed")
      ->type_name("FILE");
  init.app.add_flag("--force", init.options.force, "Replace FILE if it exists");

  const auto check = AddCommand(app,
                                {"check", "Say what a roster will bake",
                                 "roster.toml --picture frames.png"},
                                RunCheck, exit);
  check.app.add_option("ROSTER", check.options.roster)->required();
  AddOnly(check.app, check.options.only);
  check.app
      .add_option(
          "--picture", check.options.picture,
          "Draw the frames as they were read: a .png, or a folder for one each")
      ->type_name("PATH");
  AddJson(check.app, check.options.json);

  const auto pin = AddCommand(
      app,
      {"pin", "Write a bake's calibration into its roster", "roster.toml out"},
      RunPin, exit);
  pin.app.add_option("ROSTER", pin.options.roster)->required();
  pin.app.add_option("OUT,-o,--out", pin.options.out, "Where it was baked")
      ->required();
  AddOnly(pin.app, pin.options.only);
}

void AddFilmCommands(CLI::App& app, ExitCode& exit) {
  const auto rank = AddCommand<RankOptions>(
      app,
      {"rank", "Rank a battle's units at one moment", "battle.csv --at 12.5"},
      [](const RankOptions& options) { return RunRank(options); }, exit);
  AddBattleFlags(rank.app, rank.options);
  rank.app.add_option("--at", rank.options.at, "The moment")
      ->type_name("SECONDS")
      ->required();
  AddJson(rank.app, rank.options.json);

  const auto [reel, command] =
      AddCommand(app,
                 {"reel", "Film a recorded battle",
                  "battle.csv --roster roster.toml -o film"},
                 RunReelCommand, exit);
  AddBattleFlags(reel, command.reel);
  AddOut(reel, command.reel.out, command.reel.force);
  reel.add_option("--roster", command.farm.roster,
                  "The units' art; markers stand in without it");
  reel.option_defaults()->always_capture_default();
  reel.add_option("--director", command.director, "Who chooses the shots")
      ->transform(CLI::IsMember({"planned", "classic"}, CLI::ignore_case));
  reel.add_option("--seed", command.reel.seed,
                  "The same seed gives the same film");
  reel.add_option("--size", command.reel.size)->type_name("WIDTHxHEIGHT");
  reel.add_option("--fps", command.reel.fps, "Pictures per second");
  reel.option_defaults()->always_capture_default(false);
  reel.add_option("--shots", command.reel.shots, "Further shots, as keyframes")
      ->type_name("FILE");
  reel.add_option("--from", command.reel.from, "Start here")
      ->type_name("SECONDS");
  reel.add_option("--to", command.reel.to, "End here")->type_name("SECONDS");
  reel.add_option("--length", command.reel.length,
                  "Cut a trailer of the best moments")
      ->type_name("SECONDS");
  reel.add_option("--scene", command.reel.scene,
                  "The ground, the sky and the scenery")
      ->type_name("FILE");
  reel.add_option("--music", command.reel.music,
                  "Play it with the battle's sound")
      ->type_name("FILE");
  reel.add_flag("--silent", command.reel.silent, "Leave out all sound");
  reel.add_flag("--no-rings", command.reel.no_rings, "Draw no teams' rings");
  reel.add_flag("--frames", command.reel.frames, "Write numbered PNG frames");
  reel.add_flag("--camera-only", command.camera_only,
                "Plan the camera, and render nothing");
  AddBatchFlags(reel, command.farm);
}

}  // namespace

void AddCommands(CLI::App& app, ExitCode& exit) {
  AddRosterCommands(app, exit);
  AddBakingCommands(app, exit);
  AddManagingCommands(app, exit);
  AddFilmCommands(app, exit);
  app.add_subcommand("completion", "Print the completion script for bash")
      ->footer("Example:\n  source <(eyebake completion)")
      ->callback([&app] { fmt::print("{}", BashCompletion(app)); });
}

}  // namespace eyebake
