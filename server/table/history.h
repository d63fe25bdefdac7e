// Keeps the job table from growing with every batch that was ever submitted.

#ifndef EYEBAKE_SERVER_TABLE_HISTORY_H_
#define EYEBAKE_SERVER_TABLE_HISTORY_H_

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

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_HISTORY_H_
