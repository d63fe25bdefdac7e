#include "server/access/tokens.h"

#include <algorithm>
#include <array>

#include "common/digest.h"
#include "common/names.h"

namespace eyebake {
namespace {

// In the order of Role.
constexpr std::array<std::string_view, 4> kRoleNames = {"person", "admin",
                                                        "worker", "viewer"};

}  // namespace

absl::StatusOr<Role> ParseRole(std::string_view name) {
  const auto* found = std::ranges::find(kRoleNames, name);
  if (found == kRoleNames.end()) {
    return InvalidArgument(
        "'{}' is not a role; use person, admin, worker or viewer", name);
  }
  return static_cast<Role>(found - kRoleNames.begin());
}

absl::StatusOr<std::string> AddToken(Transaction& txn, std::string_view name,
                                     Role role) {
  RETURN_IF_ERROR(CheckPlainText("the token's name", name));
  if (name.empty()) return InvalidArgument("a token needs a name");
  if (txn.db.Number("SELECT 1 FROM tokens WHERE name = ? AND NOT revoked",
                    name)) {
    return InvalidArgument("{} has a token already; revoke it first", name);
  }
  // 128 random bits cannot be guessed, so a fast hash protects them.
  std::string token = "eyebake_" + RandomToken();
  txn.db.Run("INSERT INTO tokens (hash, name, role) VALUES (?, ?, ?)",
             Digest::Of(token).hex(), name,
             kRoleNames.at(static_cast<size_t>(role)));
  return token;
}

absl::Status RevokeToken(Transaction& txn, std::string_view name) {
  if (!txn.db.Number("UPDATE tokens SET revoked = 1 WHERE name = ? RETURNING 1",
                     name)) {
    return NotFound("no token is named '{}'; `token list` shows them", name);
  }
  return absl::OkStatus();
}

std::vector<std::tuple<std::string, std::string, bool>> ListTokens(
    Connection& db) {
  return db.All<std::string, std::string, bool>(
      "SELECT name, role, revoked FROM tokens ORDER BY name, revoked");
}

absl::StatusOr<Caller> Gate::Admit(std::string_view authorization,
                                   std::initializer_list<Role> roles) const {
  if (!tokens_required_) return Caller();
  constexpr std::string_view kScheme = "Bearer ";
  if (!authorization.starts_with(kScheme)) {
    return Unauthenticated(
        "this farm needs a token; give --token-file or set EYEBAKE_TOKEN");
  }
  const Digest hash = Digest::Of(authorization.substr(kScheme.size()));
  const auto find = [&](Connection& db) {
    return db.One<std::string, std::string>(
        "SELECT name, role FROM tokens WHERE hash = ? AND NOT revoked",
        hash.hex());
  };
  ASSIGN_OR_RETURN(const auto row, table_.Read(find));
  if (!row) {
    return Unauthenticated(
        "the token is unknown or was revoked; ask the farm's admin for one");
  }
  const auto& [name, role_name] = *row;
  ASSIGN_OR_RETURN(const Role role, ParseRole(role_name));
  if (std::ranges::find(roles, role) == roles.end()) {
    return PermissionDenied("{}'s token has the role {}, which may not do this",
                            name, role_name);
  }
  return Caller{name, role};
}

}  // namespace eyebake
