#include "server/table/leases.h"

#include "absl/strings/ascii.h"
#include "common/digest.h"
#include "common/names.h"
#include "proto/work.pb.h"
#include "server/table/blob_index.h"
#include "server/table/failure_text.h"
#include "server/table/memory_model.h"

namespace eyebake {
namespace {

constexpr size_t kMaxErrorBytes = 2000;
constexpr size_t kMaxLogBytes = 16 << 10;
constexpr std::string_view kExpired = "lease_expired";

struct Attempt {
  JobId job;
  NodeRef node;
  int64_t reserved_bytes = 0;
  int64_t started_ms = 0;
};

// "out_of_memory" for v1::OUTCOME_OUT_OF_MEMORY.
std::string CauseName(int outcome) {
  constexpr size_t kPrefixLength = std::string_view("OUTCOME_").size();
  return absl::AsciiStrToLower(v1::Outcome_Name(outcome).substr(kPrefixLength));
}

std::optional<Attempt> TakeLease(Connection& db, std::string_view token) {
  const auto row = db.One<JobId, BatchId, int, int64_t, int64_t>(
      "DELETE FROM leases WHERE token = ? "
      "RETURNING job, batch, idx, reserved_bytes, started_ms",
      token);
  if (!row) return std::nullopt;
  const auto& [job, batch, index, reserved, started_ms] = *row;
  return Attempt{job, {batch, index}, reserved, started_ms};
}

void Requeue(Transaction& txn, JobId job, const std::string& cause) {
  txn.db.Run("UPDATE jobs SET state = 'queued', queued_ms = ? WHERE id = ?",
             txn.now_ms, job);
  txn.db.Run(
      "UPDATE nodes SET state = 'queued' WHERE job = ? AND state = 'running'",
      job);
  txn.Record(&Metrics::JobRetried, cause);
}

absl::Status Succeed(Transaction& txn, const Attempt& attempt,
                     const v1::Report& report) {
  for (const v1::NamedBlob& output : report.result().outputs()) {
    if (output.published() && !IsContainedPath(output.name())) {
      return InvalidArgument("a result's name is not a plain relative path");
    }
    if (!txn.db.Number("SELECT stored FROM blobs WHERE digest = ? AND size = ?",
                       output.blob().digest(), output.blob().size())) {
      return FailedPrecondition("the result {} is not in the store",
                                Printable(output.name()));
    }
  }
  const auto [kind, predicted] =
      txn.db
          .One<std::string, int64_t>(
              "UPDATE jobs SET peak_bytes = ?, log = NULL WHERE id = ? "
              "RETURNING kind, predicted_bytes",
              report.peak_bytes(), attempt.job)
          .value_or(std::tuple("", 0));
  if (report.peak_bytes() > 0 && predicted > 0) {
    LearnPeak(txn.db, attempt.node, report.peak_bytes());
    txn.Record(&Metrics::PeakMeasured,
               static_cast<double>(report.peak_bytes()) / predicted);
  }
  txn.Record(&Metrics::JobDone, kind, (txn.now_ms - attempt.started_ms) / 1e3);
  for (const auto& [stage, seconds] : report.stage_seconds()) {
    txn.Record(&Metrics::StageRan, stage, seconds);
  }
  CompleteJob(txn, attempt.job, attempt.node, report.result());
  return absl::OkStatus();
}

bool LacksInput(Connection& db, JobId id) {
  v1::Job job;
  job.ParseFromString(
      db.One<std::string>("SELECT job FROM jobs WHERE id = ?", id)
          .value_or(""));
  return std::ranges::any_of(job.inputs(), [&](const v1::NamedBlob& input) {
    return !IsStored(db, input.blob().digest());
  });
}

void Fail(Transaction& txn, const Attempt& attempt, const v1::Report& report) {
  const v1::Outcome outcome = report.outcome();
  const int64_t floor_bytes = outcome == v1::OUTCOME_OUT_OF_MEMORY
                                  ? FloorAfterOverrun(attempt.reserved_bytes)
                                  : 0;
  const std::string& log = report.log();
  const auto [kind, tries] =
      txn.db
          .One<std::string, int>(
              R"(UPDATE jobs SET tries = tries + 1, timeouts = timeouts + ?,
                                 floor_bytes = max(floor_bytes, ?), log = ?
                 WHERE id = ? RETURNING kind, tries)",
              outcome == v1::OUTCOME_OUT_OF_TIME, floor_bytes,
              Printable(
                  log.substr(log.size() - std::min(log.size(), kMaxLogBytes))),
              attempt.job)
          .value_or(std::tuple("", 0));

  if (outcome == v1::OUTCOME_REFUSED || tries >= kMaxTries) {
    std::string error = Printable(report.error().substr(0, kMaxErrorBytes));
    if (error.empty()) error = CauseName(outcome);
    if (outcome != v1::OUTCOME_REFUSED) error = AfterTries(error, tries);
    txn.Record(&Metrics::JobFailed, kind);
    return FailJob(txn, attempt.job, error);
  }
  // A lost result has sent its dependants back already. Lost art cannot be made
  // again, which the job's nodes find out when they are resolved anew.
  if (outcome == v1::OUTCOME_LOST_INPUT && LacksInput(txn.db, attempt.job)) {
    return DropJob(txn, attempt.job, Reopen::kOpenBatches);
  }
  Requeue(txn, attempt.job, CauseName(outcome));
}

void ReturnLeases(Transaction& txn, const std::vector<std::string>& tokens,
                  const std::string& cause) {
  for (const std::string& token : tokens) {
    if (const auto attempt = TakeLease(txn.db, token)) {
      Requeue(txn, attempt->job, cause);
    }
  }
}

}  // namespace

std::vector<std::string> RetryCauses() {
  std::vector<std::string> causes = {std::string(kExpired)};
  for (int outcome = v1::OUTCOME_CRASHED; outcome <= v1::Outcome_MAX;
       ++outcome) {
    causes.push_back(CauseName(outcome));
  }
  return causes;
}

v1::Lease GrantLease(Transaction& txn, const Assignment& assignment,
                     const Lessee& lessee, absl::Duration first_time_limit) {
  Connection& db = txn.db;
  const auto [job, kind, queued_ms, timeouts, tries] =
      db.One<std::string, std::string, int64_t, int, int>(
            R"(UPDATE jobs SET state = 'running', attempts = attempts + 1,
                               worker = ?, predicted_bytes = ?
               WHERE id = ? RETURNING job, kind, queued_ms, timeouts, tries)",
            lessee.name, assignment.predicted_bytes, assignment.job)
          .value_or(std::tuple("", "", 0, 0, 0));
  db.Run(
      "UPDATE nodes SET state = 'running' WHERE job = ? AND state = 'queued'",
      assignment.job);
  db.Run(
      "UPDATE batches SET started_ms = ? WHERE id = ? AND started_ms IS NULL",
      txn.now_ms, assignment.node.batch);
  txn.Record(&Metrics::JobStarted, kind, (txn.now_ms - queued_ms) / 1e3);

  v1::Lease lease;
  lease.set_token(RandomToken());
  lease.mutable_job()->ParseFromString(job);
  for (v1::NamedBlob& input : *lease.mutable_job()->mutable_inputs()) {
    if (input.blob().size() > 0) continue;
    input.mutable_blob()->set_size(db.Number(
        "SELECT size FROM blobs WHERE digest = ?", input.blob().digest()));
  }
  lease.set_label(
      db.One<std::string>(
            "SELECT label FROM node_specs WHERE batch = ? AND idx = ?",
            assignment.node.batch, assignment.node.index)
          .value_or(""));
  lease.set_memory_limit_bytes(assignment.reserved_bytes);
  lease.set_expected_bytes(tries == 0 ? assignment.predicted_bytes
                                      : assignment.reserved_bytes);
  lease.set_time_limit_seconds(absl::ToInt64Seconds(first_time_limit)
                               << timeouts);
  db.Run("INSERT INTO leases VALUES (?, ?, ?, ?, ?, ?, ?, ?)", lease.token(),
         assignment.job, assignment.node.batch, assignment.node.index,
         assignment.owner, lessee.worker_id, assignment.reserved_bytes,
         txn.now_ms);
  return lease;
}

std::string HolderOf(Connection& db, std::string_view token) {
  return db
      .One<std::string>("SELECT worker_id FROM leases WHERE token = ?", token)
      .value_or("");
}

absl::Status EndLease(Transaction& txn, const v1::Report& report) {
  const v1::Outcome outcome = report.outcome();
  if (!v1::Outcome_IsValid(outcome) || outcome == v1::OUTCOME_UNSPECIFIED) {
    return InvalidArgument("the report has no outcome");
  }
  const std::optional<Attempt> attempt = TakeLease(txn.db, report.lease());
  if (!attempt) return Aborted("the lease has expired or was cancelled");
  if (outcome == v1::OUTCOME_DONE) return Succeed(txn, *attempt, report);
  if (outcome == v1::OUTCOME_HANDED_BACK) {
    Requeue(txn, attempt->job, CauseName(outcome));
  } else {
    Fail(txn, *attempt, report);
  }
  return absl::OkStatus();
}

absl::Status ExcuseAttempt(Transaction& txn, const v1::Report& report) {
  const int64_t attempts = txn.db.Number(
      "SELECT attempts FROM leases l JOIN jobs j ON j.id = l.job "
      "WHERE token = ?",
      report.lease());
  if (attempts > kMaxTries) return EndLease(txn, report);
  ReturnLeases(txn, {report.lease()}, CauseName(report.outcome()));
  return absl::OkStatus();
}

void ExpireLeases(Transaction& txn, const std::vector<std::string>& tokens) {
  ReturnLeases(txn, tokens, std::string(kExpired));
}

void ReturnLeasesOf(Transaction& txn, std::string_view worker_id) {
  ReturnLeases(txn,
               txn.db.All<std::string>(
                   "SELECT token FROM leases WHERE worker_id = ?", worker_id),
               CauseName(v1::OUTCOME_HANDED_BACK));
}

}  // namespace eyebake
