// Ends the holds on the store that nobody has come back for.

#ifndef EYEBAKE_SERVER_TABLE_HOLDS_H_
#define EYEBAKE_SERVER_TABLE_HOLDS_H_

#include "server/table/job_table.h"

namespace eyebake {

// A batch that has ended holds its blobs until it is fetched, for a week at
// most, and only until there is a newer batch of its name. `keep` never lapses.
void LapseHolds(Transaction& txn);

// Cancels the batches in which nothing has moved for as long. It is a last
// resort for a full store, since they may only be waiting for a worker.
void CancelIdleBatches(Transaction& txn);

// Cancels what the clients of embedded servers have left behind.
void CancelEmbeddedBatches(Transaction& txn);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_HOLDS_H_
