// Who may do what. Only a token's hash is stored.

#ifndef EYEBAKE_SERVER_ACCESS_TOKENS_H_
#define EYEBAKE_SERVER_ACCESS_TOKENS_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "server/table/job_table.h"

namespace eyebake {

enum class Role {
  // Submits, fetches, and cancels their own batches.
  kPerson,
  // As a person, and also cancels anyone's batch and drains workers.
  kAdmin,
  // Claims jobs and publishes results.
  kWorker,
  // Sees the page and the metrics.
  kViewer,
};

absl::StatusOr<Role> ParseRole(std::string_view name);

struct Caller {
  // The token's name; empty on a farm without tokens.
  std::string name;
  Role role = Role::kAdmin;
};

// Returns the new token, which cannot be had again.
absl::StatusOr<std::string> AddToken(Transaction& txn, std::string_view name,
                                     Role role);
absl::Status RevokeToken(Transaction& txn, std::string_view name);

// Each token's name and role, and whether it is revoked.
std::vector<std::tuple<std::string, std::string, bool>> ListTokens(
    Connection& db);

// Looks every call's token up afresh, so that revoking takes effect at once.
class Gate {
 public:
  // Without `tokens_required`, every caller is an admin and a worker.
  Gate(JobTable& table, bool tokens_required)
      : table_(table), tokens_required_(tokens_required) {}

  bool tokens_required() const { return tokens_required_; }

  // `authorization` is the header's value. Unauthenticated if the token is
  // missing, unknown or revoked; PermissionDenied if its role is not listed.
  absl::StatusOr<Caller> Admit(std::string_view authorization,
                               std::initializer_list<Role> roles) const;

 private:
  JobTable& table_;
  const bool tokens_required_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_ACCESS_TOKENS_H_
