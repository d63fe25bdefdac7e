// Attempts at jobs: how they start, and what follows when they end.

#ifndef EYEBAKE_SERVER_TABLE_LEASES_H_
#define EYEBAKE_SERVER_TABLE_LEASES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "proto/forward.h"
#include "server/table/job_graph.h"

namespace eyebake {

// A job fails for good after this many attempts that were its own fault.
inline constexpr int kMaxTries = 4;

// The `cause` labels of the retries metric.
std::vector<std::string> RetryCauses();

// The scheduler's choice for one worker.
struct Assignment {
  NodeRef node;
  JobId job;
  std::string owner;
  int64_t predicted_bytes = 0;
  int64_t reserved_bytes = 0;
};

struct Lessee {
  std::string worker_id;
  // What results record: its token's name or, without tokens, its own.
  std::string name;
};

// The time limit is `first_time_limit`, doubled for each earlier timeout.
v1::Lease GrantLease(Transaction& txn, const Assignment& assignment,
                     const Lessee& lessee, absl::Duration first_time_limit);

// The id of the worker that holds the lease; empty if none does.
std::string HolderOf(Connection& db, std::string_view token);

// Takes a worker's report. Aborted if the lease is not held; FailedPrecondition
// if a result's blob is not stored.
absl::Status EndLease(Transaction& txn, const v1::Report& report);

// EndLease for a fault that may be the worker's. A job's first few cost it no
// tries. Later ones do: the other workers may be too small ever to take it.
absl::Status ExcuseAttempt(Transaction& txn, const v1::Report& report);

// These put jobs back in the queue at no cost in tries.
void ExpireLeases(Transaction& txn, const std::vector<std::string>& tokens);
void ReturnLeasesOf(Transaction& txn, std::string_view worker_id);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_LEASES_H_
