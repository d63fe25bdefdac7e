#include "client/commands/manage.h"

#include "absl/strings/str_split.h"
#include "client/commands/report.h"
#include "client/farm/session.h"
#include "common/byte_size.h"
#include "common/json/json.h"
#include "common/names.h"
#include "common/rpc/status_json.h"
#include "common/status.h"
#include "proto/batch.pb.h"

namespace eyebake {
namespace {

using Result = absl::StatusOr<ExitCode>;

void PrintBatchLine(const v1::Batch& batch) {
  fmt::print("batch {}{}, by {}: {}, {}\n", batch.id(),
             batch.name().empty() ? "" : " (" + Printable(batch.name()) + ")",
             Printable(batch.owner()), StateName(batch), ProgressText(batch));
}

Result Show(const absl::StatusOr<v1::Batch>& batch,
            const ManageOptions& options) {
  RETURN_IF_ERROR(batch.status());
  if (options.json) {
    PrintJson(BatchJson(*batch));
    return ExitCode::kDone;
  }
  PrintBatchLine(*batch);
  if (batch->jobs().failed() > 0) {
    fmt::print("`eyebake jobs {} --failed` says why\n", batch->id());
  }
  return ExitCode::kDone;
}

Result Status(Session& session, const ManageOptions& options) {
  if (!options.subject.empty()) {
    return Show(session.farm().GetBatch(options.subject), options);
  }
  v1::ListBatchesRequest request;
  request.set_before(options.from);
  request.set_limit(options.limit);
  ASSIGN_OR_RETURN(const auto page, session.farm().ListBatches(request));
  if (options.json) {
    PrintJson(ToJson(page));
    return ExitCode::kDone;
  }
  const v1::JobCounts& jobs = page.jobs();
  fmt::print("{} queued, {} running, {} done ({} cached), {} failed\n",
             jobs.queued(), jobs.running(), jobs.done(), jobs.cached(),
             jobs.failed());
  for (const v1::Batch& batch : page.batches()) PrintBatchLine(batch);
  if (page.next() != 0) fmt::print("more with --before {}\n", page.next());
  return ExitCode::kDone;
}

Result Jobs(Session& session, const ManageOptions& options) {
  v1::ListJobsRequest request;
  request.set_batch(options.subject);
  request.set_failed_only(options.failed_only);
  request.set_start(
      static_cast<int>(std::min<int64_t>(options.from, INT32_MAX)));
  request.set_limit(options.limit);
  ASSIGN_OR_RETURN(const auto page, session.farm().ListJobs(request));
  if (options.json) {
    PrintJson({{"jobs", ToJson(page)}, {"next", page.next()}});
    return ExitCode::kDone;
  }
  for (const v1::ListJobsResponse::Entry& job : page.jobs()) {
    fmt::print("{:6}  {:9}  {:32}  {:>9}  {}\n", job.node(),
               Printable(job.state()), Printable(job.label()),
               job.peak_bytes() > 0 ? FormatByteSize(job.peak_bytes()) : "",
               Printable(job.worker()));
    const std::vector<std::string> lines = absl::StrSplit(
        Printable(job.error() + "\n" + job.log()), '\n', absl::SkipEmpty());
    for (const std::string& line : lines) fmt::print("        {}\n", line);
  }
  if (page.next() != 0) fmt::print("more with --from {}\n", page.next());
  return ExitCode::kDone;
}

Result Watch(Session& session, const ManageOptions& options) {
  ASSIGN_OR_RETURN(const v1::Batch ended, session.Wait(options.subject));
  Json json = BatchJson(ended);
  ASSIGN_OR_RETURN(const ExitCode code,
                   ReportFailures(session.farm(), ended, json));
  options.json ? PrintJson(json) : PrintBatchLine(ended);
  return code;
}

Result Cancel(Session& session, const ManageOptions& options) {
  return Show(session.farm().Cancel(options.subject), options);
}

Result Retry(Session& session, const ManageOptions& options) {
  return Show(session.farm().Retry(options.subject), options);
}

Result Workers(Session& session, const ManageOptions& options) {
  ASSIGN_OR_RETURN(const auto list, session.farm().ListWorkers());
  if (options.json) {
    PrintJson({{"workers", ToJson(list)}});
    return ExitCode::kDone;
  }
  if (list.workers().empty()) fmt::print("no worker is connected\n");
  for (const v1::Worker& worker : list.workers()) {
    fmt::print("{}{}: {} of {} slots busy, {} of {} reserved, {} done\n",
               Printable(worker.name()), worker.draining() ? " (draining)" : "",
               worker.jobs_size(), worker.slots(),
               FormatByteSize(worker.reserved_bytes()),
               FormatByteSize(worker.budget_bytes()), worker.jobs_done());
  }
  return ExitCode::kDone;
}

Result Drain(Session& session, const ManageOptions& options) {
  RETURN_IF_ERROR(session.farm().Drain(options.subject));
  if (options.json) {
    PrintJson({{"draining", options.subject}});
  } else {
    fmt::print("{} will finish its jobs and leave\n", options.subject);
  }
  return ExitCode::kDone;
}

}  // namespace

ExitCode RunManage(const ManageOptions& options) {
  // In the order of ManageAction.
  constexpr Result (*kActions[])(Session&, const ManageOptions&) = {
      Status, Jobs, Watch, Cancel, Retry, Workers, Drain};
  const auto session = Session::Connect(options.farm);
  if (!session.ok()) return ReportOutcome(session.status());
  return ReportOutcome(
      kActions[static_cast<int>(options.action)](**session, options));
}

}  // namespace eyebake
