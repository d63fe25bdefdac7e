// Chooses the next job for a worker.

#ifndef EYEBAKE_SERVER_SCHEDULE_SCHEDULER_H_
#define EYEBAKE_SERVER_SCHEDULE_SCHEDULER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/table/leases.h"

namespace eyebake {

// The owner with the fewest jobs running goes first, or the one served longest
// ago. An owner's batches go by priority, and equals take turns. Within a batch
// the order is the client's.
//
// A worker that could hold the next job, but has no room for it yet, takes
// nothing until it has: otherwise small jobs would starve a large one. Other
// workers go past that job meanwhile.
//
// What it remembers is only whose turn it is, so a restart or a failed commit
// does no harm. Use it from the job table's writer alone.
class Scheduler {
 public:
  // An embedded server runs its own client's batches, and no others.
  explicit Scheduler(bool embedded) : embedded_(embedded) {}

  // How many jobs are ready to run.
  static int64_t QueueLength(Connection& db);

  std::optional<Assignment> Place(Transaction& txn,
                                  const std::string& worker_id,
                                  int64_t budget_bytes);

  // The worker takes no more jobs.
  void Forget(const std::string& worker_id) {
    held_.erase(worker_id);
    resting_until_ms_.erase(worker_id);
  }

 private:
  struct Turn {
    BatchId batch;
    std::string owner;
  };

  std::vector<Turn> BatchesInTurn(Connection& db);
  bool IsHeld(JobId job) const;

  const bool embedded_;
  uint64_t assignments_ = 0;
  // The value of `assignments_` when each was last served.
  std::map<std::string, uint64_t> owner_served_;
  std::map<BatchId, uint64_t> batch_served_;
  // The job that each worker is making room for.
  std::map<std::string, JobId> held_;
  // A worker that is too small for a long queue must not have every commit
  // search all of it.
  std::map<std::string, int64_t> resting_until_ms_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_SCHEDULE_SCHEDULER_H_
