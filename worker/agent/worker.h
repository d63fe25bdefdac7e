// `eyebake-worker`: claims jobs and runs them until it is told to leave.

#ifndef EYEBAKE_WORKER_AGENT_WORKER_H_
#define EYEBAKE_WORKER_AGENT_WORKER_H_

#include <cstdint>
#include <optional>
#include <string>

#include "common/rpc/farm_channel.h"

namespace eyebake {

struct WorkerOptions {
  FarmAddress farm;
  // Empty for the host's name.
  std::string name;
  // A cap; absent for whatever is free.
  std::optional<int64_t> memory_bytes;
  // 0 for one per core.
  int jobs = 0;
  // 0 to stay for ever.
  int idle_exit_seconds = 0;
  bool quiet = false;
};

// OK after SIGTERM, a drain or the idle time; otherwise why the options are
// wrong (InvalidArgument, NotFound) or the farm refused it. Call it before any
// thread is started.
absl::Status RunWorker(const WorkerOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_AGENT_WORKER_H_
