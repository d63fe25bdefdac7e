#include "client/fetch/failures.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnitFailure::Reason, job, error, count)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(UnitFailure, reasons, stale, roster)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Refusal, unit, error)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Failures, units, refusals)

namespace {

constexpr size_t kReasonsPerUnit = 5;
constexpr int kJobsPerPage = 1000;

std::filesystem::path PathIn(const OutFolder& out) {
  return out.root() / kRecordsFolder / "failures.json";
}

void AddReason(const v1::ListJobsResponse::Entry& job,
               std::vector<UnitFailure::Reason>& reasons) {
  if (job.cause() == "other_job" && !reasons.empty()) return;
  const auto same =
      std::ranges::find(reasons, job.error(), &UnitFailure::Reason::error);
  if (same != reasons.end()) {
    ++same->count;
  } else if (reasons.size() < kReasonsPerUnit) {
    reasons.push_back({job.label(), job.error()});
  }
}

}  // namespace

Failures ReadFailures(const OutFolder& out) {
  try {
    return nlohmann::json::parse(ReadFile(PathIn(out)).value_or(""));
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

absl::Status WriteFailures(const Failures& failures, const OutFolder& out) {
  if (failures.units.empty() && failures.refusals.empty()) {
    std::error_code ignored;
    remove(PathIn(out), ignored);
    return absl::OkStatus();
  }
  return BlameOut(
      WriteFile(PathIn(out),
                nlohmann::json(failures).dump(
                    1, ' ', false, nlohmann::json::error_handler_t::replace)));
}

absl::StatusOr<std::map<std::string, UnitFailure>> AskForFailures(
    FarmClient& farm, const std::string& batch) {
  std::map<std::string, UnitFailure> failures;
  v1::ListJobsRequest request;
  request.set_batch(batch);
  request.set_failed_only(true);
  request.set_limit(kJobsPerPage);
  do {
    ASSIGN_OR_RETURN(const v1::ListJobsResponse page, farm.ListJobs(request));
    for (const v1::ListJobsResponse::Entry& job : page.jobs()) {
      AddReason(job, failures[job.folder()].reasons);
    }
    request.set_start(page.next());
  } while (request.start() != 0);
  return failures;
}

}  // namespace eyebake
