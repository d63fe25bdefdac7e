// The changes that people make to batches.

#ifndef EYEBAKE_SERVER_TABLE_BATCHES_H_
#define EYEBAKE_SERVER_TABLE_BATCHES_H_

#include <string_view>

#include "proto/forward.h"
#include "server/table/job_table.h"

namespace eyebake {

inline constexpr int kMaxNodesPerBatch = 200'000;

// InvalidArgument unless the request is a well-formed graph within the limits.
// It needs no table, so it is kept out of the writer's way.
absl::Status CheckSubmission(const v1::SubmitRequest& request);

// Adds a checked batch, or finds the one with the same request id.
// FailedPrecondition if it names a blob that is not stored.
absl::StatusOr<BatchId> AddBatch(Transaction& txn,
                                 const v1::SubmitRequest& request,
                                 std::string_view owner, bool embedded = false);

// Jobs that another batch shares go on.
void CancelBatch(Transaction& txn, BatchId batch);

void RetryBatch(Transaction& txn, BatchId batch);

// Holds the batch's blobs until EndFetch, and queues the results that are gone.
void BeginFetch(Transaction& txn, BatchId batch);
void EndFetch(Transaction& txn, BatchId batch);

// For a restored table: no id that its farm gave after the backup comes again.
void RetireBatchIds(Transaction& txn);

// Has everything that `worker` baked done again. Returns the number of jobs.
int64_t PurgeResultsOf(Transaction& txn, std::string_view worker);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_BATCHES_H_
