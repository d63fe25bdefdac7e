// A connection to the farm, for the client and the worker.

#ifndef EYEBAKE_COMMON_RPC_FARM_CHANNEL_H_
#define EYEBAKE_COMMON_RPC_FARM_CHANNEL_H_

#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

namespace grpc {
class Channel;
class ClientContext;
class Status;
}  // namespace grpc

namespace eyebake {

inline constexpr int kMaxMessageBytes = 64 << 20;

// Keeps gRPC until the process ends. It would shut down with its last channel
// or server. If a write has ever had to wait, that joins a poller which sleeps
// for ten seconds.
void InitGrpc();

struct FarmAddress {
  // HOST, HOST:PORT or unix:PATH.
  std::string server;
  // The farm's certificate. With it, or with a token, the connection is TLS.
  std::string ca_file;
  // Holds the token; $EYEBAKE_TOKEN is used without it.
  std::string token_file;
};

// Cheap to copy, and thread-safe.
class FarmChannel {
 public:
  // Reads the credentials; the first call connects.
  static absl::StatusOr<FarmChannel> Open(const FarmAddress& address);

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }
  const std::string& server() const { return server_; }
  bool secure() const { return secure_; }

  // For one call: it carries the token and gives up after `timeout`.
  std::unique_ptr<grpc::ClientContext> NewContext(
      absl::Duration timeout = absl::Minutes(2)) const;

 private:
  FarmChannel() = default;

  std::shared_ptr<grpc::Channel> channel_;
  std::string server_;
  std::string token_;
  bool secure_ = false;
};

// The same code and message; a call that timed out or was cut is Unavailable.
absl::Status FromGrpc(const grpc::Status& status);

// Repeats `call` while it is Unavailable and `keep_trying` agrees.
absl::Status RetryWhileUnavailable(const std::function<absl::Status()>& call,
                                   const std::function<bool()>& keep_trying);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_RPC_FARM_CHANNEL_H_
