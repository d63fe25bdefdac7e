#include "server/commands/admin.h"

#include "absl/time/clock.h"
#include "server/access/certificate.h"
#include "server/access/tokens.h"
#include "server/store/backup.h"
#include "server/table/batches.h"

namespace eyebake {
namespace {

absl::Status Change(const DataFolder& data, const JobTable::Change& change) {
  RETURN_IF_ERROR(data.Prepare());
  Metrics unused;
  ASSIGN_OR_RETURN(const auto table,
                   JobTable::Open(data.table(), unused, absl::Now));
  return table->Write(change);
}

}  // namespace

absl::Status RunCert(const std::string& data,
                     const std::vector<std::string>& hosts) {
  const DataFolder folder{data};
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
    for (const TokenListing& token : ListTokens(txn.db)) {
      fmt::print("{:24} {}{}\n", token.name, token.role,
                 token.revoked ? " (revoked)" : "");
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

absl::Status RunRestore(const std::string& data, const std::string& source) {
  RETURN_IF_ERROR(Restore({source}, {data}));
  fmt::print("restored {} from {}\n", data, source);
  return absl::OkStatus();
}

}  // namespace eyebake
