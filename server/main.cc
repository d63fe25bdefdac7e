// eyebake-server: the farm's coordinator.

#include <CLI/CLI.hpp>

#include "common/status.h"
#include "common/version/version.h"
#include "server/commands/admin.h"
#include "server/commands/serve.h"

namespace eyebake {
namespace {

// Another try may work, so a service manager should make one.
constexpr int kPassingFault = 1;
constexpr int kUsageError = 2;
constexpr const char* kExamples = R"(Examples:
  eyebake-server --data farm                  a farm for this machine
  eyebake-server cert --data farm bake.lan    then, to share it:
  eyebake-server token add ana --data farm
  eyebake-server --data farm --listen 0.0.0.0:7420 --http 0.0.0.0:7421)";

void AddServeFlags(CLI::App& app, ServeOptions& options) {
  app.add_option("--data", options.data,
                 "The folder for the job table and the blob store")
      ->type_name("DIR")
      ->required();
  app.add_option("--listen", options.listen,
                 "Where clients and workers connect")
      ->type_name("HOST:PORT");
  app.add_option("--http", options.http, "The page and /metrics, or `off`")
      ->type_name("HOST:PORT");
  app.add_option("--store-size", options.store_bytes, "The blob store's cap")
      ->transform(CLI::AsSizeValue(/*kb_is_1000=*/false).description(""))
      ->check(CLI::Validator(CLI::PositiveNumber).description(""))
      ->type_name("SIZE")
      ->default_str("50G");
  app.add_option("--lease-seconds", options.lease_seconds,
                 "How long a silent worker keeps its jobs")
      ->check(CLI::Range(2, 3600));
  app.add_option("--job-seconds", options.job_seconds,
                 "A job's first time limit; it doubles with each overrun")
      ->check(CLI::Range(1, 86400));
  app.add_flag("--insecure", options.insecure,
               "No TLS and no tokens, even off loopback");
  app.add_flag("--embedded", options.embedded)->group("");
}

struct AdminArguments {
  std::vector<std::string> hosts;
  std::string name;
  std::string role = "person";
  std::string folder;
  bool purge = false;
  bool renew = false;
  bool keep_tokens = false;
};

// The command that is given leaves its result in `status`.
void AddAdminCommands(CLI::App& app, const std::string& data,
                      AdminArguments& args, absl::Status& status) {
  CLI::App* cert =
      app.add_subcommand("cert", "Make the farm's TLS certificate");
  cert->add_option("HOST", args.hosts,
                   "The names and addresses that clients dial");
  cert->add_flag("--renew", args.renew,
                 "Keep the present certificate's names too");
  cert->callback([&] { status = RunCert(data, args.hosts, args.renew); });

  CLI::App* token = app.add_subcommand("token", "Make, revoke and list tokens");
  token->require_subcommand(1);
  CLI::App* add = token->add_subcommand("add", "Make a token, and print it");
  add->add_option("NAME", args.name, "A person or a worker")->required();
  add->add_option("--role", args.role, "person, admin, worker or viewer");
  add->callback([&] { status = RunTokenAdd(data, args.name, args.role); });
  CLI::App* revoke =
      token->add_subcommand("revoke", "Refuse a token from now on");
  revoke->add_option("NAME", args.name)->required();
  revoke->add_flag("--purge", args.purge, "Bake this worker's results again");
  revoke->callback(
      [&] { status = RunTokenRevoke(data, args.name, args.purge); });
  token->add_subcommand("list", "List the tokens' names and roles")
      ->callback([&] { status = RunTokenList(data); });

  app.add_subcommand("backup", "Copy the farm's state, even while it runs")
      ->callback([&] { status = RunBackup(data, args.folder); })
      ->add_option("DEST", args.folder, "A new folder")
      ->required();
  CLI::App* restore =
      app.add_subcommand("restore", "Fill a new --data folder from a backup");
  restore->add_option("SOURCE", args.folder, "The backup")->required();
  restore->add_flag(
      "--keep-tokens", args.keep_tokens,
      "Accept the backup's tokens, even any that were revoked since");
  restore->callback(
      [&] { status = RunRestore(data, args.folder, args.keep_tokens); });
}

int Main(int argc, char** argv) {
  CLI::App app("Coordinates an eyebake farm.", "eyebake-server");
  app.option_defaults()->always_capture_default();
  app.set_version_flag("--version", VersionLine("eyebake-server"));
  app.fallthrough();
  app.require_subcommand(0, 1);
  ServeOptions options;
  AdminArguments arguments;
  absl::Status status;
  AddServeFlags(app, options);
  AddAdminCommands(app, options.data, arguments, status);
  app.footer(kExamples);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kUsageError;
  }
  if (app.get_subcommands().empty()) status = Serve(options);
  if (status.ok()) return 0;
  fmt::print(stderr, "eyebake-server: {}\n", Message(status));
  return absl::IsUnavailable(status) || absl::IsResourceExhausted(status)
             ? kPassingFault
             : kUsageError;
}

}  // namespace
}  // namespace eyebake

int main(int argc, char** argv) { return eyebake::Main(argc, argv); }
