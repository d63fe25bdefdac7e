// The farm of one person: the same server and worker, as children.

#ifndef EYEBAKE_CLIENT_FARM_EMBEDDED_FARM_H_
#define EYEBAKE_CLIENT_FARM_EMBEDDED_FARM_H_

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "common/files.h"
#include "common/process.h"

namespace eyebake {

// Its children end with this object, or with this process however that ends.
// One at a time, and on the main thread.
class EmbeddedFarm {
 public:
  // Starts the server. If another bake is using `data`, says so and waits.
  static absl::StatusOr<std::unique_ptr<EmbeddedFarm>> Start(
      const std::filesystem::path& data);
  ~EmbeddedFarm();

  const std::string& address() const { return address_; }
  bool ServerRuns() { return !server_->HasEnded(); }

  // Starts the worker, which a bake that is all cached never needs. An error if
  // it was started before and has ended.
  absl::Status EnsureWorker();

 private:
  EmbeddedFarm() = default;

  absl::Status Lock(const std::filesystem::path& data);
  absl::Status StartServer(const std::filesystem::path& data);

  // A folder that only its owner can enter, for the socket. It is the lock too.
  UniqueFd folder_;
  std::string address_;
  std::optional<Process> server_;
  std::optional<Process> worker_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FARM_EMBEDDED_FARM_H_
