// Reads the job table for people.

#ifndef EYEBAKE_SERVER_TABLE_LISTINGS_H_
#define EYEBAKE_SERVER_TABLE_LISTINGS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/forward.h"
#include "server/metrics/metrics.h"
#include "server/table/schema.h"

namespace eyebake {

// What a batch's notices and time left depend on, outside the table.
struct Circumstances {
  int64_t now_ms = 0;
  // Of the workers that take jobs; absent if there is none.
  std::optional<int64_t> largest_budget_bytes;
  // The last write to the job table or the store, if it failed.
  absl::Status storage;
};

// By id, or the latest of a name.
std::optional<BatchId> FindBatch(Connection& db, std::string_view id_or_name);

v1::Batch DescribeBatch(Connection& db, BatchId id, const Circumstances& farm);

v1::ListBatchesResponse ListBatches(Connection& db,
                                    const v1::ListBatchesRequest& request,
                                    const Circumstances& farm);

v1::ListJobsResponse ListJobs(Connection& db, BatchId batch,
                              const v1::ListJobsRequest& request);

// The files of the batch's finished jobs; with `folder`, only those in it.
v1::Manifest ListFiles(Connection& db, BatchId batch,
                       std::optional<std::string_view> folder = std::nullopt);

// Empty for a batch whose client gave none.
v1::Origin OriginOf(Connection& db, BatchId batch);

// Over all batches, as each of them counts its own.
v1::JobCounts CountAllJobs(Connection& db);

// Fills in the levels that the table knows: jobs and the store's size.
void ReadLevels(Connection& db, const Circumstances& farm, FarmLevels& levels);

// The kinds of job, as the table and the metrics name them.
std::vector<std::string> KindNames();

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_TABLE_LISTINGS_H_
