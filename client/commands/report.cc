#include "client/commands/report.h"

#include "common/json/json.h"
#include "common/names.h"
#include "common/rpc/status_json.h"
#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

constexpr int kFailuresListed = 20;

}  // namespace

ExitCode ReportOutcome(const absl::StatusOr<ExitCode>& result) {
  if (result.ok()) return *result;
  fmt::print(stderr, "eyebake: {}\n", Printable(Message(result.status())));
  return ExitCodeFor(result.status());
}

Json BatchJson(const v1::Batch& batch) {
  Json json = ToJson(batch);
  json["batch"] = std::to_string(batch.id());
  return json;
}

void PrintJson(const Json& value) {
  fmt::print("{}\n", JsonText(value));
  std::fflush(stdout);
}

absl::StatusOr<ExitCode> ReportFailures(FarmClient& farm,
                                        const v1::Batch& batch, Json& json) {
  json["failures"] = Json::array();
  if (batch.state() == v1::BATCH_STATE_DONE) return ExitCode::kDone;
  v1::ListJobsRequest request;
  request.set_batch(std::to_string(batch.id()));
  request.set_failed_only(true);
  request.set_limit(kFailuresListed);
  ASSIGN_OR_RETURN(const v1::ListJobsResponse failures, farm.ListJobs(request));
  json["failures"] = ToJson(failures);
  for (const v1::ListJobsResponse::Entry& job : failures.jobs()) {
    fmt::print(stderr, "failed: {}: {}\n", Printable(job.label()),
               Printable(job.error()));
  }
  if (failures.next() != 0) {
    fmt::print(stderr, "and {} more\n",
               batch.jobs().failed() - failures.jobs_size());
  }
  if (batch.state() == v1::BATCH_STATE_CANCELLED) {
    fmt::print(stderr, "batch {} was cancelled\n", batch.id());
  }
  return ExitCode::kJobsFailed;
}

}  // namespace eyebake
