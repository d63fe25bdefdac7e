#include "server/schedule/dispatcher.h"

#include <algorithm>
#include <future>

#include "common/names.h"
#include "common/version/version.h"
#include "proto/batch.pb.h"
#include "proto/work.pb.h"

namespace eyebake {
namespace {

constexpr int kMaxWaitMs = 30'000;
constexpr int kMaxLeasesPerWorker = 4096;

Lessee LesseeOf(const v1::WorkerState& worker, const std::string& token_name) {
  return {worker.id(), token_name.empty() ? worker.name() : token_name};
}

}  // namespace

struct Dispatcher::Claimant {
  Lessee lessee;
  std::function<bool()> hung_up;
  // Its lease in the commit that is under way. A commit that fails drops it.
  std::weak_ptr<v1::Lease> offer;
  std::promise<std::optional<v1::Lease>> answer;
  std::future<std::optional<v1::Lease>> answered = answer.get_future();
};

Dispatcher::Dispatcher(JobTable& table, LeaseTerms terms, bool embedded)
    : table_(table),
      terms_(terms),
      presence_(absl::ToInt64Milliseconds(terms.term)),
      scheduler_(embedded) {
  table_.SetCommitHook([this](Transaction& txn) { Match(txn); });
}

Dispatcher::~Dispatcher() { table_.SetCommitHook(nullptr); }

absl::StatusOr<v1::ClaimResponse> Dispatcher::Claim(
    const v1::ClaimRequest& request, const std::string& token_name,
    std::function<bool()> hung_up) {
  const v1::WorkerState& worker = request.worker();
  RETURN_IF_ERROR(Admit(worker));
  const auto claimant = std::make_shared<Claimant>(LesseeOf(worker, token_name),
                                                   std::move(hung_up));
  if (!Enlist(claimant)) return Unavailable("the server is stopping");
  table_.Poke();

  // The least wait gives the commit that was just asked for time to run.
  const std::chrono::milliseconds wait(
      std::clamp(request.wait_ms(), 100, kMaxWaitMs));
  v1::ClaimResponse response;
  if (std::optional<v1::Lease> lease = AwaitAnswer(*claimant, wait)) {
    *response.mutable_lease() = *std::move(lease);
  }
  const std::optional<WorkerInfo> info = presence_.Find(worker.id());
  response.set_drain(info && info->draining);
  return response;
}

absl::StatusOr<v1::HeartbeatResponse> Dispatcher::Heartbeat(
    const v1::HeartbeatRequest& request) {
  const std::string& id = request.worker().id();
  if (request.leaving()) {
    presence_.Remove(id);
    RETURN_IF_ERROR(table_.Write([&](Transaction& txn) {
      scheduler_.Forget(id);
      ReturnLeasesOf(txn, id);
    }));
    return v1::HeartbeatResponse();
  }
  RETURN_IF_ERROR(Admit(request.worker()));
  if (request.leases_size() > kMaxLeasesPerWorker) {
    return InvalidArgument("a worker holds at most {} leases",
                           kMaxLeasesPerWorker);
  }
  return table_.Read([&](Connection& db) {
    v1::HeartbeatResponse response;
    for (const std::string& token : request.leases()) {
      if (db.Number("SELECT 1 FROM leases WHERE token = ?", token)) {
        presence_.SawLease(token, table_.NowMs());
      } else {
        response.add_lost(token);
      }
    }
    return response;
  });
}

absl::StatusOr<v1::FinishResponse> Dispatcher::Finish(
    const v1::Report& report, const std::string& token_name) {
  const bool claims = report.has_claimant() &&
                      report.outcome() == v1::OUTCOME_DONE &&
                      Admit(report.claimant()).ok();
  const auto claimant = std::make_shared<Claimant>(
      LesseeOf(report.claimant(), token_name), [] { return false; });
  bool is_enlisted = false;
  std::string worker_id;
  const absl::Status ended =
      table_.Write([&](Transaction& txn) -> absl::Status {
        worker_id = HolderOf(txn.db, report.lease());
        // A worker whose disk is full fails at once, so it would use up the
        // tries of the whole queue while the others are busy.
        if (report.outcome() == v1::OUTCOME_STORAGE &&
            presence_.BenchIfReplaceable(worker_id, txn.now_ms)) {
          scheduler_.Forget(worker_id);
          return ExcuseAttempt(txn, report);
        }
        RETURN_IF_ERROR(EndLease(txn, report));
        is_enlisted = claims && Enlist(claimant);
        return absl::OkStatus();
      });
  v1::FinishResponse response;
  if (is_enlisted) {
    if (auto lease = AwaitAnswer(*claimant, std::chrono::milliseconds(0)))
      *response.mutable_next() = *std::move(lease);
  }
  RETURN_IF_ERROR(ended);
  if (report.outcome() == v1::OUTCOME_DONE) presence_.CountJob(worker_id);
  return response;
}

absl::Status Dispatcher::Drain(const std::string& name) {
  if (!presence_.Drain(name)) {
    return NotFound("no worker '{}' is connected; `eyebake workers` lists them",
                    Printable(name.substr(0, 200)));
  }
  table_.Poke();
  return absl::OkStatus();
}

absl::StatusOr<v1::ListWorkersResponse> Dispatcher::ListWorkers() {
  std::vector<WorkerInfo> workers = presence_.Workers();
  std::ranges::stable_sort(workers, {}, &WorkerInfo::name);
  return table_.Read([&](Connection& db) {
    v1::ListWorkersResponse response;
    for (const WorkerInfo& info : workers) {
      v1::Worker& worker = *response.add_workers();
      worker.set_name(info.name);
      worker.set_draining(info.draining);
      worker.set_slots(info.slots);
      worker.set_budget_bytes(info.budget_bytes);
      worker.set_measured_bytes(info.measured_bytes);
      worker.set_jobs_done(info.jobs_done);
      for (const auto& [label, bytes] : db.All<std::string, int64_t>(
               R"(SELECT s.label, l.reserved_bytes
                      FROM leases l CROSS JOIN node_specs s USING (batch, idx)
                      WHERE l.worker_id = ?)",
               info.id)) {
        worker.add_jobs(label);
        worker.set_reserved_bytes(worker.reserved_bytes() + bytes);
      }
    }
    return response;
  });
}

Circumstances Dispatcher::circumstances() const {
  Circumstances farm{.now_ms = table_.NowMs()};
  for (const WorkerInfo& worker : presence_.Workers()) {
    if (worker.draining) continue;
    farm.largest_budget_bytes =
        std::max(farm.largest_budget_bytes.value_or(0), worker.budget_bytes);
  }
  return farm;
}

absl::Status Dispatcher::Sweep() {
  return table_.Write([&](Transaction& txn) {
    for (const WorkerInfo& worker : presence_.SweepWorkers(txn.now_ms)) {
      scheduler_.Forget(worker.id);
    }
    const auto held = txn.db.All<std::string>("SELECT token FROM leases");
    ExpireLeases(txn, presence_.SweepLeases(held, txn.now_ms));
  });
}

void Dispatcher::Close() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  Dismiss([](const Claimant&) { return true; });
}

absl::Status Dispatcher::Admit(const v1::WorkerState& worker) {
  RETURN_IF_ERROR(CheckPlainText("the worker's id", worker.id()));
  RETURN_IF_ERROR(CheckPlainText("the worker's name", worker.name()));
  if (worker.engine_version() != EngineVersion()) {
    return FailedPrecondition(
        "this worker has engine version {} and the farm has {}, so their bakes "
        "would differ; install the server's release of eyebake ({})",
        Printable(worker.engine_version().substr(0, 64)), EngineVersion(),
        ReleaseVersion());
  }
  constexpr int64_t kMaxBudgetBytes = int64_t{1} << 50;
  if (std::min(worker.budget_bytes(), worker.measured_bytes()) < 0 ||
      std::max(worker.budget_bytes(), worker.measured_bytes()) >
          kMaxBudgetBytes) {
    return InvalidArgument("the worker's memory is out of range");
  }
  presence_.SawWorker(worker, table_.NowMs());
  return absl::OkStatus();
}

bool Dispatcher::Enlist(std::shared_ptr<Claimant> claimant) {
  const std::lock_guard lock(mutex_);
  if (!closed_) waiting_.push_back(std::move(claimant));
  return !closed_;
}

std::optional<v1::Lease> Dispatcher::AwaitAnswer(
    Claimant& claimant, std::chrono::milliseconds wait) {
  while (claimant.answered.wait_for(wait) == std::future_status::timeout) {
    Dismiss([&](const Claimant& other) { return &other == &claimant; });
    wait = std::chrono::milliseconds(100);
  }
  return claimant.answered.get();
}

void Dispatcher::Match(Transaction& txn) {
  const std::lock_guard lock(mutex_);
  if (waiting_.empty()) return;
  int64_t queue_length = Scheduler::QueueLength(txn.db);
  for (auto next = waiting_.begin(); next != waiting_.end();) {
    const auto position = next++;
    Claimant& claimant = **position;
    const std::string& id = claimant.lessee.worker_id;
    const std::optional<WorkerInfo> worker = presence_.Find(id);
    if (!worker || worker->draining ||
        (queue_length > 0 && claimant.hung_up())) {
      scheduler_.Forget(id);
      claimant.answer.set_value(std::nullopt);
      waiting_.erase(position);
      continue;
    }
    if (queue_length == 0 || txn.now_ms < worker->benched_until_ms) continue;
    const auto assignment = scheduler_.Place(txn, id, worker->budget_bytes);
    if (!assignment) continue;

    const auto lease = std::make_shared<v1::Lease>(
        GrantLease(txn, *assignment, claimant.lessee, terms_.first_time_limit));
    lease->set_backlog(--queue_length > 0);
    claimant.offer = lease;
    txn.AfterCommit([this, position, lease] {
      const std::lock_guard lock(mutex_);
      (*position)->answer.set_value(std::move(*lease));
      waiting_.erase(position);
    });
  }
}

void Dispatcher::Dismiss(const std::function<bool(const Claimant&)>& which) {
  const std::lock_guard lock(mutex_);
  waiting_.remove_if([&](const std::shared_ptr<Claimant>& claimant) {
    if (!claimant->offer.expired() || !which(*claimant)) return false;
    claimant->answer.set_value(std::nullopt);
    return true;
  });
}

}  // namespace eyebake
