// What the worker asks of a job's process, and how the job ends.

#ifndef EYEBAKE_WORKER_CHILD_ORDER_H_
#define EYEBAKE_WORKER_CHILD_ORDER_H_

#include <cstdint>
#include <optional>

#include "common/files.h"
#include "worker/child/spool.h"

namespace eyebake {

struct ChildOrder {
  SpoolLayout layout;
  int64_t memory_limit_bytes = 0;
  // As the lease has it.
  int64_t expected_bytes = 0;
  int threads = 1;
};

struct ChildEnd {
  enum class How {
    // The spool holds its report.
    kReported,
    kOutOfMemory,
    kSpoolFailed,
    // The caller asked for it.
    kStopped,
    kCrashed,
  };

  How how = How::kCrashed;
  // What killed a child that crashed; 0 if unknown.
  int signal = 0;
};

// The two ends of a socket that carries whole messages.
struct SocketPair {
  static absl::StatusOr<SocketPair> Open();

  UniqueFd ours;
  UniqueFd theirs;
};

// Sends the two files with it. False, with errno, if the other end has gone.
bool SendOrder(int socket, ChildOrder order, int spool, int log);

struct ReceivedOrder {
  ChildOrder order;
  UniqueFd spool;
  UniqueFd log;
};

// Whether the next message comes in time, and is an order. It stays unread.
bool AwaitOrder(int socket, int timeout_ms);

// Waits for an order, past any other message. Nothing once the other end has
// gone.
std::optional<ReceivedOrder> ReceiveOrder(int socket);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CHILD_ORDER_H_
