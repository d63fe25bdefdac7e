// eyebake-worker: bakes the farm's jobs.

#include <CLI/CLI.hpp>

#include "common/rpc/farm_flags.h"
#include "common/status.h"
#include "common/version/version.h"
#include "worker/agent/worker.h"
#include "worker/child/fork_server.h"

namespace eyebake {
namespace {

constexpr int kUsageError = 2;
constexpr int kRefused = 3;
constexpr const char* kExamples = R"(Examples:
  eyebake-worker --server localhost:7420
  eyebake-worker --server bake.lan --ca cert.pem --token-file desk.token --memory 4G)";

int Main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == kForkServerFlag) {
    return ServeForks();
  }
  CLI::App app("Bakes the jobs of an eyebake farm.", "eyebake-worker");
  app.set_version_flag("--version", VersionLine("eyebake-worker"));
  app.footer(kExamples);
  WorkerOptions options;
  AddFarmFlags(app, options.farm);
  app.get_option("--server")->required();
  app.add_option(
         "--memory", options.memory_bytes,
         "The most that its jobs may use together (default: what is free)")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->type_name("SIZE");
  app.add_option("--jobs", options.jobs,
                 "The most that it runs at once (default: one per core)")
      ->check(CLI::Range(1, 1024));
  app.add_option("--name", options.name, "Its name (default: the host's)");
  app.add_option("--idle-exit", options.idle_exit_seconds,
                 "Leave after this long without a job")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber);
  app.add_flag("--quiet", options.quiet, "Log only errors");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  TuneForkServers();
  const absl::Status status = RunWorker(options);
  if (status.ok()) return 0;
  fmt::print(stderr, "eyebake-worker: {}\n", Message(status));
  return absl::IsInvalidArgument(status) || absl::IsNotFound(status)
             ? kUsageError
             : kRefused;
}

}  // namespace
}  // namespace eyebake

int main(int argc, char** argv) { return eyebake::Main(argc, argv); }
