// Batches and workers as JSON, the same from `--json` and from the page's API.

#ifndef EYEBAKE_COMMON_RPC_STATUS_JSON_H_
#define EYEBAKE_COMMON_RPC_STATUS_JSON_H_

#include <cstdint>
#include <string>

#include "common/json/json.h"
#include "proto/forward.h"

namespace eyebake {

// "running", "done", "failed" or "cancelled".
std::string StateName(const v1::Batch& batch);

int64_t TotalJobs(const v1::JobCounts& jobs);

Json ToJson(const v1::Batch& batch);
Json ToJson(const v1::JobCounts& jobs);
Json ToJson(const v1::ListBatchesResponse& page);
// Arrays, with an entry for each job or worker.
Json ToJson(const v1::ListJobsResponse& page);
Json ToJson(const v1::ListWorkersResponse& list);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_RPC_STATUS_JSON_H_
