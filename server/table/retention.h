// Lets go of what nobody has come back for: old batches, so that the job table
// does not grow for ever, and holds on the store.

#ifndef EYEBAKE_SERVER_TABLE_RETENTION_H_
#define EYEBAKE_SERVER_TABLE_RETENTION_H_

#include <cstdint>

#include "server/table/job_table.h"

namespace eyebake {

// A batch is old once the batches after it reach either count.
struct HistoryLimits {
  int64_t batches = 1000;
  int64_t nodes = 1'000'000;
};

// Deletes a few old batches; calling it for each new one keeps up. It spares
// those that hold blobs, ended within the hour, or are the latest of a name.
// Their results stay in the cache.
void ForgetOldBatches(Transaction& txn, const HistoryLimits& limits = {});

// A batch that has ended holds its blobs until it is fetched, for a week at
// most, and only until there is a newer batch of its name. `keep` never lapses.
void LapseHolds(Transaction& txn);

// Cancels the batches in which nothing has moved for as long. It is a last
// resort for a full store, since they may only be waiting for a worker.
void CancelIdleBatches(Transaction& txn);

// Cancels what the clients of embedded servers have left behind.
void CancelEmbeddedBatches(Transaction& txn);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_RETENTION_H_
