#include "server/schedule/scheduler.h"

#include <algorithm>
#include <tuple>

#include "server/table/memory_model.h"

namespace eyebake {
namespace {

constexpr int64_t kLongSearch = 500;
// The rest is some fifty times as long as the search.
constexpr int64_t kJobsPerRestMs = 20;

}  // namespace

int64_t Scheduler::QueueLength(Connection& db) {
  return db.Number("SELECT sum(n) FROM job_counts WHERE state = 'queued'");
}

std::optional<Assignment> Scheduler::Place(Transaction& txn,
                                           const std::string& worker_id,
                                           int64_t budget_bytes) {
  if (txn.now_ms < resting_until_ms_[worker_id]) return std::nullopt;
  Connection& db = txn.db;
  held_.erase(worker_id);
  const int64_t free_bytes =
      budget_bytes -
      db.Number("SELECT sum(reserved_bytes) FROM leases WHERE worker_id = ?",
                worker_id);

  std::optional<Assignment> assignment;
  int64_t passed_over = 0;
  std::vector<std::pair<JobId, int64_t>> newly_oversize;
  for (const Turn& turn : BatchesInTurn(db)) {
    const auto consider = [&](int index, JobId job, int64_t predicted,
                              int64_t floor, int64_t known_oversize) {
      const int64_t needed = NeededBytes(predicted, floor);
      if (needed > budget_bytes) {
        ++passed_over;
        if (needed != known_oversize) newly_oversize.emplace_back(job, needed);
        return true;
      }
      const int64_t reserved = ReservedBytes(needed, budget_bytes);
      if (reserved <= free_bytes) {
        assignment = {
            {turn.batch, index}, job, turn.owner, predicted, reserved};
        return false;
      }
      if (IsHeld(job)) return true;
      held_[worker_id] = job;
      return false;
    };
    db.Scan<int, JobId, int64_t, int64_t, int64_t>(
        R"(SELECT n.idx, n.job,
                  (s.estimate + n.input_bytes) * coalesce(p.ratio, f.ratio, 1),
                  -- A worst case is tried with whatever the worker has.
                  iif(j.tries = 0, min(j.floor_bytes, ?2), j.floor_bytes),
                  j.oversize_bytes
           FROM nodes n INDEXED BY queue
           CROSS JOIN node_specs s USING (batch, idx)
           CROSS JOIN jobs j ON j.id = n.job
           LEFT JOIN memory_ratios p ON p.key = s.profile
           LEFT JOIN memory_ratios f ON f.key = s.family
           WHERE n.batch = ?1 AND n.state = 'queued' ORDER BY n.idx)",
        consider, turn.batch, budget_bytes);
    if (assignment || held_.contains(worker_id)) break;
  }

  for (const auto& [job, needed] : newly_oversize) {
    db.Run("UPDATE jobs SET oversize_bytes = ? WHERE id = ?", needed, job);
  }
  if (passed_over > kLongSearch) {
    resting_until_ms_[worker_id] = txn.now_ms + passed_over / kJobsPerRestMs;
  }
  if (assignment) {
    owner_served_[assignment->owner] = ++assignments_;
    batch_served_[assignment->node.batch] = assignments_;
  }
  return assignment;
}

std::vector<Scheduler::Turn> Scheduler::BatchesInTurn(Connection& db) {
  using Rank = std::tuple<int64_t, uint64_t, int64_t, uint64_t, BatchId>;
  std::map<Rank, Turn> ranked;
  std::map<std::string, int64_t> running;
  std::map<BatchId, uint64_t> still_queued;
  for (auto& [batch, owner, priority] : db.All<BatchId, std::string, int64_t>(
           R"(SELECT b.id, b.owner, b.priority
              FROM batches b INDEXED BY open_batches CROSS JOIN node_counts c
              ON c.batch = b.id AND c.state = 'queued' AND c.n > 0
              WHERE b.finished_ms IS NULL AND b.embedded = ?)",
           embedded_)) {
    const auto [jobs, added] = running.try_emplace(owner);
    if (added) {
      jobs->second =
          db.Number("SELECT count(*) FROM leases WHERE owner = ?", owner);
    }
    const uint64_t served = still_queued[batch] = batch_served_[batch];
    const Rank rank(jobs->second, owner_served_[owner], -priority, served,
                    batch);
    ranked[rank] = {batch, std::move(owner)};
  }
  batch_served_ = std::move(still_queued);

  std::vector<Turn> turns;
  turns.reserve(ranked.size());
  for (auto& [rank, turn] : ranked) turns.push_back(std::move(turn));
  return turns;
}

bool Scheduler::IsHeld(JobId job) const {
  return std::ranges::any_of(
      held_, [job](const auto& hold) { return hold.second == job; });
}

}  // namespace eyebake
