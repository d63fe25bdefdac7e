// eyebake-server: the farm's coordinator, and its admin's commands. All of
// those but `restore` work beside a running server.

#include <CLI/CLI.hpp>

#include "absl/time/clock.h"
#include "common/status.h"
#include "common/version/version.h"
#include "server/access/certificate.h"
#include "server/access/tokens.h"
#include "server/commands/serve.h"
#include "server/store/backup.h"
#include "server/table/batches.h"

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

// An older server would not take turns at writing, nor expect a migration.
absl::Status CheckNoOlderServerRuns(const DataFolder& data) {
  if (!data.CheckExists().ok()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto table, Connection::Open(data.table()));
  if (!NeedsMigration(*table) || data.Lock().ok()) return absl::OkStatus();
  return FailedPrecondition(
      "an older eyebake-server is using {}; start it anew with this release "
      "first",
      data.root.native());
}

absl::Status Change(const DataFolder& data, const JobTable::Change& change) {
  RETURN_IF_ERROR(data.Prepare());
  RETURN_IF_ERROR(CheckNoOlderServerRuns(data));
  Metrics unused;
  ASSIGN_OR_RETURN(const auto table,
                   JobTable::Open(data.table(), unused, absl::Now));
  return table->Write(change);
}

absl::Status RunCert(const std::string& data, std::vector<std::string> hosts,
                     bool renew) {
  const DataFolder folder{data};
  if (renew) {
    ASSIGN_OR_RETURN(const CertificateFacts old, ReadCertificate(folder));
    hosts.insert(hosts.end(), old.hosts.begin(), old.hosts.end());
  }
  RETURN_IF_ERROR(MakeCertificate(folder, hosts));
  fmt::print("{}\n", folder.certificate().native());
  fmt::print(stderr,
             "Give this file to clients and workers as --ca, and start the "
             "server anew.\n");
  return absl::OkStatus();
}

absl::Status RunTokenAdd(const std::string& data, const std::string& name,
                         const std::string& role) {
  ASSIGN_OR_RETURN(const Role parsed, ParseRole(role));
  std::string token;
  RETURN_IF_ERROR(Change({data}, [&](Transaction& txn) -> absl::Status {
    ASSIGN_OR_RETURN(token, AddToken(txn, name, parsed));
    return absl::OkStatus();
  }));
  fmt::print("{}\n", token);
  if (std::error_code ignored;
      !exists(DataFolder{data}.certificate(), ignored)) {
    fmt::print(
        stderr,
        "warning: this farm asks for no tokens until it has a certificate; "
        "run `eyebake-server cert --data {} HOSTNAME`\n",
        data);
  }
  return absl::OkStatus();
}

absl::Status RunTokenRevoke(const std::string& data, const std::string& name,
                            bool purge) {
  RETURN_IF_ERROR(DataFolder{data}.CheckExists());
  int64_t purged = 0;
  RETURN_IF_ERROR(Change({data}, [&](Transaction& txn) {
    if (purge) purged = PurgeResultsOf(txn, name);
    return RevokeToken(txn, name);
  }));
  fmt::print("revoked {}{}\n", name,
             purge ? fmt::format(", and purged {} results", purged) : "");
  return absl::OkStatus();
}

absl::Status RunTokenList(const std::string& data) {
  RETURN_IF_ERROR(DataFolder{data}.CheckExists());
  return Change({data}, [](Transaction& txn) {
    for (const auto& [name, role, revoked] : ListTokens(txn.db)) {
      fmt::print("{:24} {}{}\n", name, role, revoked ? " (revoked)" : "");
    }
    return absl::OkStatus();
  });
}

absl::Status RunBackup(const std::string& data,
                       const std::string& destination) {
  RETURN_IF_ERROR(BackUp({data}, {destination}));
  fmt::print("backed up {} to {}\n", data, destination);
  return absl::OkStatus();
}

absl::Status RunRestore(const std::string& data, const std::string& source,
                        bool keep_tokens) {
  RETURN_IF_ERROR(Restore({source}, {data},
                          keep_tokens ? OldTokens::kKeep : OldTokens::kRevoke));
  fmt::print("restored {} from {}\n", data, source);
  fmt::print(
      "{}\nResults that were purged since the backup are back. Before you "
      "start the server, run `token revoke NAME --purge` again for each such "
      "worker.\n",
      keep_tokens
          ? "The backup's tokens work, even those that were revoked since. "
            "Check `token list`, and revoke those again."
          : "Every token is revoked, since the backup cannot know which still "
            "should work. `token list` names them, and `token add` makes new "
            "ones.");
  return absl::OkStatus();
}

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
