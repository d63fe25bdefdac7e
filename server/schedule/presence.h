// Who has been heard from lately: workers, and the leases that they hold.

#ifndef EYEBAKE_SERVER_SCHEDULE_PRESENCE_H_
#define EYEBAKE_SERVER_SCHEDULE_PRESENCE_H_

#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "proto/forward.h"

namespace eyebake {

struct WorkerInfo {
  std::string id;
  std::string name;
  int slots = 0;
  int64_t budget_bytes = 0;
  int64_t measured_bytes = 0;
  int64_t jobs_done = 0;
  bool draining = false;
  int64_t seen_ms = 0;
  // It gets no job before this.
  int64_t benched_until_ms = 0;
};

// Kept in memory, so that a heartbeat costs no commit. After a restart every
// lease simply gets a new term. Thread-safe.
class Presence {
 public:
  explicit Presence(int64_t term_ms) : term_ms_(term_ms) {}

  void SawWorker(const v1::WorkerState& state, int64_t now_ms);
  void SawLease(const std::string& token, int64_t now_ms);
  void CountJob(const std::string& worker_id);
  void Remove(const std::string& worker_id);

  // Marks every worker of that name; false if there is none.
  bool Drain(const std::string& name);

  // Keeps jobs from the worker for a while, provided that another takes jobs.
  bool BenchIfReplaceable(const std::string& worker_id, int64_t now_ms);

  std::optional<WorkerInfo> Find(const std::string& worker_id) const;
  std::vector<WorkerInfo> Workers() const;

  // Removes the workers that have been silent for a term, and returns them.
  std::vector<WorkerInfo> SweepWorkers(int64_t now_ms);
  // Those of the `held` leases that have been silent for a term.
  std::vector<std::string> SweepLeases(const std::vector<std::string>& held,
                                       int64_t now_ms);

 private:
  const int64_t term_ms_;

  // Guards the fields below it.
  mutable std::mutex mutex_;
  std::map<std::string, WorkerInfo> workers_;
  std::map<std::string, int64_t> lease_seen_ms_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_SCHEDULE_PRESENCE_H_
