// Batches and workers as JSON, the same from `--json` and from the page's API.

#ifndef EYEBAKE_COMMON_RPC_STATUS_JSON_H_
#define EYEBAKE_COMMON_RPC_STATUS_JSON_H_

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "proto/forward.h"

namespace eyebake {

// "running", "done", "failed" or "cancelled".
std::string StateName(const v1::Batch& batch);

int64_t TotalJobs(const v1::JobCounts& jobs);

nlohmann::json ToJson(const v1::Batch& batch);
nlohmann::json ToJson(const v1::JobCounts& jobs);
nlohmann::json ToJson(const v1::ListBatchesResponse& page);
// Arrays, with an entry for each job or worker.
nlohmann::json ToJson(const v1::ListJobsResponse& page);
nlohmann::json ToJson(const v1::ListWorkersResponse& list);

// On one line. Bytes that are not UTF-8 are replaced.
std::string JsonText(const nlohmann::json& value);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_RPC_STATUS_JSON_H_
