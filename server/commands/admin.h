// `eyebake-server cert`, `token`, `backup` and `restore`. All but `restore`
// work beside a running server.

#ifndef EYEBAKE_SERVER_COMMANDS_ADMIN_H_
#define EYEBAKE_SERVER_COMMANDS_ADMIN_H_

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace eyebake {

absl::Status RunCert(const std::string& data, std::vector<std::string> hosts,
                     bool renew);

absl::Status RunTokenAdd(const std::string& data, const std::string& name,
                         const std::string& role);
absl::Status RunTokenRevoke(const std::string& data, const std::string& name,
                            bool purge);
absl::Status RunTokenList(const std::string& data);

absl::Status RunBackup(const std::string& data, const std::string& destination);
absl::Status RunRestore(const std::string& data, const std::string& source,
                        bool keep_tokens);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_COMMANDS_ADMIN_H_
