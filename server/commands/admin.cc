#include "server/commands/admin.h"

#include "absl/time/clock.h"
#include "server/access/certificate.h"
#include "server/access/tokens.h"
#include "server/store/backup.h"
#include "server/table/batches.h"

namespace eyebake {
namespace {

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

}  // namespace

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
      "start the "
      "server, run `token revoke NAME --purge` again for each such worker.\n",
      keep_tokens
          ? "The backup's tokens work, even those that were revoked since. "
            "Check "
            "`token list`, and revoke those again."
          : "Every token is revoked, since the backup cannot know which still "
            "should work. `token list` names them, and `token add` makes new "
            "ones.");
  return absl::OkStatus();
}

}  // namespace eyebake
