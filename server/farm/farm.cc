#include "server/farm/farm.h"

#include <utility>

#include "common/names.h"
#include "proto/batch.pb.h"
#include "server/access/certificate.h"
#include "server/table/batches.h"
#include "server/table/retention.h"

namespace eyebake {
namespace {

constexpr size_t kHistorySamples = 300;
constexpr int kTicksPerHeldCount = 30;

}  // namespace

absl::StatusOr<std::unique_ptr<Farm>> Farm::Open(const FarmOptions& options) {
  ASSIGN_OR_RETURN(UniqueFd lock, options.data.Lock());
  auto metrics = std::make_unique<Metrics>();
  for (const std::string& kind : KindNames()) metrics->DeclareKind(kind);
  for (const std::string& cause : RetryCauses()) {
    metrics->DeclareRetryCause(cause);
  }
  ASSIGN_OR_RETURN(auto table,
                   JobTable::Open(options.data.table(), *metrics, options.clock,
                                  options.durability()));
  RETURN_IF_ERROR(table->Write([](Transaction& txn) {
    CancelEmbeddedBatches(txn);
    RestartBatchesOfOtherEngines(txn);
  }));
  std::unique_ptr<Farm> farm(
      new Farm(options, std::move(lock), std::move(metrics), std::move(table)));
  RETURN_IF_ERROR(farm->store_.Prepare());
  return farm;
}

Farm::Farm(const FarmOptions& options, UniqueFd lock,
           std::unique_ptr<Metrics> metrics, std::unique_ptr<JobTable> table)
    : options_(options),
      lock_(std::move(lock)),
      metrics_(std::move(metrics)),
      table_(std::move(table)),
      store_(options.data.blobs(), *table_, options.store,
             options.durability()),
      dispatcher_(*table_, options.leases, options.embedded),
      gate_(*table_, options.tokens_required) {}

Circumstances Farm::circumstances() const {
  Circumstances now = dispatcher_.circumstances();
  now.storage = table_->fault();
  now.storage.Update(store_.fault());
  return now;
}

std::optional<std::string> Farm::Warning() const {
  if (!options_.certificate_end) return std::nullopt;
  return RenewalWarning(*options_.certificate_end, options_.clock());
}

absl::StatusOr<BatchId> Farm::Submit(const v1::SubmitRequest& request,
                                     std::string_view owner) {
  RETURN_IF_ERROR(CheckSubmission(request));
  BatchId batch;
  RETURN_IF_ERROR(table_->Write([&](Transaction& txn) -> absl::Status {
    ASSIGN_OR_RETURN(batch, AddBatch(txn, request, owner, options_.embedded));
    LapseHolds(txn);
    ForgetOldBatches(txn);
    return absl::OkStatus();
  }));
  return batch;
}

absl::StatusOr<BatchId> Farm::Find(std::string_view id_or_name) {
  ASSIGN_OR_RETURN(
      const std::optional<BatchId> found,
      table_->Read([&](Connection& db) { return FindBatch(db, id_or_name); }));
  if (found) return *found;
  return NotFound("the farm has no batch '{}'; `eyebake status` lists them",
                  Printable(id_or_name.substr(0, 200)));
}

absl::StatusOr<v1::Batch> Farm::Describe(BatchId batch) {
  const Circumstances now = circumstances();
  return table_->Read(
      [&](Connection& db) { return DescribeBatch(db, batch, now); });
}

absl::StatusOr<v1::ListBatchesResponse> Farm::List(
    const v1::ListBatchesRequest& request) {
  const Circumstances now = circumstances();
  return table_->Read(
      [&](Connection& db) { return ListBatches(db, request, now); });
}

absl::StatusOr<FarmLevels> Farm::Levels() {
  FarmLevels levels{.store_held_bytes = held_bytes_,
                    .store_capacity_bytes = store_.capacity_bytes()};
  if (options_.certificate_end) {
    levels.certificate_end_seconds =
        absl::ToUnixSeconds(*options_.certificate_end);
  }
  ASSIGN_OR_RETURN(const v1::ListWorkersResponse list,
                   dispatcher_.ListWorkers());
  for (const v1::Worker& worker : list.workers()) {
    ++(worker.draining() ? levels.draining_workers : levels.active_workers);
    levels.slots += worker.slots();
    levels.budget_bytes += worker.budget_bytes();
    levels.reserved_bytes += worker.reserved_bytes();
    levels.measured_bytes += worker.measured_bytes();
  }
  const Circumstances now = circumstances();
  return table_->Read([&](Connection& db) {
    ReadLevels(db, now, levels);
    return levels;
  });
}

absl::Status Farm::Tick() {
  absl::Status swept = dispatcher_.Sweep();
  if (ticks_++ % kTicksPerHeldCount == 0) {
    swept.Update(table_->Write(LapseHolds));
    ASSIGN_OR_RETURN(held_bytes_, table_->Read(HeldBytes));
  }
  ASSIGN_OR_RETURN(const FarmLevels levels, Levels());
  ASSIGN_OR_RETURN(const v1::JobCounts jobs, table_->Read(CountAllJobs));
  const int64_t finished = metrics_->jobs_finished();
  const std::lock_guard lock(history_mutex_);
  history_.push_back(
      {.time_ms = table_->NowMs(),
       .queued = jobs.queued(),
       .running = levels.Count("running"),
       .finished = finished - std::exchange(finished_at_last_sample_, finished),
       .budget_bytes = levels.budget_bytes,
       .reserved_bytes = levels.reserved_bytes,
       .measured_bytes = levels.measured_bytes});
  if (history_.size() > kHistorySamples) history_.pop_front();
  return swept;
}

std::vector<FarmSample> Farm::History() const {
  const std::lock_guard lock(history_mutex_);
  return {history_.begin(), history_.end()};
}

}  // namespace eyebake
