// Runs jobs in a child process, which may crash or be stopped.
//
// A process with gRPC's threads cannot safely fork, and starting this program
// anew takes a tenth of a second. So each slot starts it once, as a fork server
// that holds no gRPC state, and that forks a child whenever one is needed.

#ifndef EYEBAKE_WORKER_CHILD_FORK_SERVER_H_
#define EYEBAKE_WORKER_CHILD_FORK_SERVER_H_

#include <cstdint>
#include <functional>
#include <optional>

#include "common/process.h"
#include "worker/child/order.h"

namespace eyebake {

// The argument with which main() must call ServeForks.
inline constexpr const char* kForkServerFlag = "--fork-server";

// Fork servers that are started from now on use huge pages, and bind every
// symbol before the first child. This changes the environment, so no other
// thread may be running.
void TuneForkServers();

// The fork server's whole life. It ends when the worker does.
int ServeForks();

// The worker's end. Not thread-safe.
class ForkServer {
 public:
  static constexpr int kTickMs = 100;

  // Is given the child's resident bytes each tick; false stops it. While the
  // machine sleeps there are no ticks, so they measure a time limit fairly.
  using Watcher = std::function<bool(int64_t resident_bytes)>;

  // Starts the process, unless it is running. Run does that too.
  absl::Status Start();

  // What the child prints goes to `log`. An error means that it never started.
  absl::StatusOr<ChildEnd> Run(const ChildOrder& order, int spool, int log,
                               const Watcher& keep_going);

  // The server leaves when the socket closes, once it has reaped its child.
  ~ForkServer();

 private:
  std::optional<Process> process_;
  UniqueFd socket_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CHILD_FORK_SERVER_H_
