#include "common/rpc/status_json.h"

#include <nlohmann/json.hpp>

#include "absl/strings/ascii.h"
#include "proto/batch.pb.h"

namespace eyebake {

std::string StateName(const v1::Batch& batch) {
  constexpr size_t kPrefixLength = std::string_view("BATCH_STATE_").size();
  if (!v1::BatchState_IsValid(batch.state())) return "unknown";
  return absl::AsciiStrToLower(
      v1::BatchState_Name(batch.state()).substr(kPrefixLength));
}

Json ToJson(const v1::JobCounts& jobs) {
  return {{"queued", jobs.queued()}, {"running", jobs.running()},
          {"done", jobs.done()},     {"failed", jobs.failed()},
          {"cached", jobs.cached()}, {"cancelled", jobs.cancelled()}};
}

Json ToJson(const v1::Batch& batch) {
  const v1::JobCounts& jobs = batch.jobs();
  return {{"id", batch.id()},
          {"name", batch.name()},
          {"owner", batch.owner()},
          {"priority", batch.priority()},
          {"keep", batch.keep()},
          {"state", StateName(batch)},
          {"created_ms", batch.created_ms()},
          {"finished_ms", batch.finished_ms()},
          {"took_ms", batch.took_ms()},
          {"seconds_left",
           batch.has_seconds_left() ? Json(batch.seconds_left()) : Json()},
          {"total", TotalJobs(jobs)},
          {"jobs", ToJson(jobs)},
          {"notices", batch.notices()}};
}

Json ToJson(const v1::ListBatchesResponse& page) {
  Json batches = Json::array();
  for (const v1::Batch& batch : page.batches())
    batches.push_back(ToJson(batch));
  return {{"batches", std::move(batches)},
          {"next", page.next()},
          {"jobs", ToJson(page.jobs())}};
}

Json ToJson(const v1::ListJobsResponse& page) {
  Json jobs = Json::array();
  for (const v1::ListJobsResponse::Entry& job : page.jobs()) {
    jobs.push_back({{"node", job.node()},
                    {"label", job.label()},
                    {"state", job.state()},
                    {"error", job.error()},
                    {"cause", job.cause()},
                    {"folder", job.folder()},
                    {"log", job.log()},
                    {"worker", job.worker()},
                    {"attempts", job.attempts()},
                    {"predicted_bytes", job.predicted_bytes()},
                    {"peak_bytes", job.peak_bytes()}});
  }
  return jobs;
}

Json ToJson(const v1::ListWorkersResponse& list) {
  Json workers = Json::array();
  for (const v1::Worker& worker : list.workers()) {
    workers.push_back({{"name", worker.name()},
                       {"state", worker.draining() ? "draining" : "active"},
                       {"slots", worker.slots()},
                       {"running", worker.jobs_size()},
                       {"budget_bytes", worker.budget_bytes()},
                       {"reserved_bytes", worker.reserved_bytes()},
                       {"measured_bytes", worker.measured_bytes()},
                       {"jobs_done", worker.jobs_done()},
                       {"jobs", worker.jobs()}});
  }
  return workers;
}

int64_t TotalJobs(const v1::JobCounts& jobs) {
  return jobs.queued() + jobs.running() + jobs.done() + jobs.failed() +
         jobs.cancelled();
}

}  // namespace eyebake
