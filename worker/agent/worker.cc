#include "worker/agent/worker.h"

#include <grpcpp/channel.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <shared_mutex>
#include <thread>

#include "absl/strings/numbers.h"
#include "common/byte_size.h"
#include "common/cgroup.h"
#include "common/daemon/daemon.h"
#include "common/digest.h"
#include "common/names.h"
#include "common/status.h"
#include "common/version/version.h"
#include "proto/farm.grpc.pb.h"
#include "worker/agent/attempt.h"
#include "worker/memory/budget.h"

namespace eyebake {
namespace {

constexpr absl::Duration kHeartbeatPeriod = absl::Milliseconds(500);
constexpr absl::Duration kHeartbeatTimeout = absl::Seconds(3);
constexpr absl::Duration kClaimWait = absl::Seconds(20);
constexpr absl::Duration kPauseAfterFault = absl::Milliseconds(200);
constexpr unsigned kSecondsToLeave = 10;

// Waiting would not mend it.
bool IsRefusal(const absl::Status& status) {
  return absl::IsUnauthenticated(status) || absl::IsPermissionDenied(status) ||
         absl::IsFailedPrecondition(status) ||
         absl::IsInvalidArgument(status) || absl::IsUnimplemented(status);
}

std::string HostName() {
  std::array<char, 128> name{};
  gethostname(name.data(), name.size() - 1);
  return Printable(name.data());
}

// Slurm may grant fewer cores than it lets us run on.
int GrantedCores() {
  int granted = 0;
  const char* slurm = std::getenv("SLURM_CPUS_ON_NODE");
  if (slurm == nullptr || !absl::SimpleAtoi(slurm, &granted) || granted < 1) {
    return UsableCores();
  }
  return std::min(granted, UsableCores());
}

// A thread per slot claims and runs jobs; the calling thread sends heartbeats.
class Worker {
 public:
  Worker(const WorkerOptions& options, FarmChannel farm, MemorySources memory)
      : options_(options),
        farm_(std::move(farm)),
        stub_(farm_.channel()),
        memory_(std::move(memory)),
        slots_(options.jobs > 0 ? options.jobs : cores_),
        busy_slots_(slots_) {}

  absl::Status Run() {
    ledger_.SetBudget(MemoryBudget(memory_, 0));
    spdlog::info("{} works for {}, with {} slots and {}", name_, farm_.server(),
                 slots_, FormatByteSize(ledger_.budget_bytes()));
    std::vector<std::jthread> slots;
    slots.reserve(slots_);
    for (int i = 0; i < slots_; ++i) slots.emplace_back([this] { RunSlot(); });
    while (!AwaitStopSignal(kHeartbeatPeriod)) {
      Heartbeat();
      if (options_.idle_exit_seconds > 0 &&
          ledger_.IdleFor() > absl::Seconds(options_.idle_exit_seconds)) {
        spdlog::info("idle for {} s", options_.idle_exit_seconds);
        break;
      }
    }
    Leave();
    slots.clear();
    return refusal_;
  }

 private:
  v1::WorkerState State() const {
    v1::WorkerState state;
    state.set_id(id_);
    state.set_name(name_);
    state.set_engine_version(std::string(EngineVersion()));
    state.set_slots(slots_);
    state.set_budget_bytes(ledger_.budget_bytes());
    state.set_measured_bytes(ledger_.resident_bytes());
    return state;
  }

  void Heartbeat() {
    ledger_.SetBudget(MemoryBudget(memory_, ledger_.resident_bytes()));
    v1::HeartbeatRequest request;
    *request.mutable_worker() = State();
    for (const std::string& token : ledger_.Tokens()) request.add_leases(token);
    v1::HeartbeatResponse response;
    const absl::Status status = FromGrpc(stub_.Heartbeat(
        farm_.NewContext(kHeartbeatTimeout).get(), request, &response));
    for (const std::string& token : response.lost()) ledger_.MarkLost(token);
    if (IsRefusal(status)) return GiveUp(status);
    if (std::exchange(connected_, status.ok()) == status.ok()) return;
    if (status.ok()) return spdlog::info("the farm is back");
    spdlog::warn("cannot reach {}, and will keep trying: {}", farm_.server(),
                 Message(status));
  }

  void RunSlot() {
    Slot slot;
    std::optional<v1::Lease> next;
    while (const std::optional<v1::Lease> lease =
               next ? std::exchange(next, std::nullopt) : Claim(slot.forks)) {
      Ledger::Entry entry(ledger_, lease->token());
      // With nothing else to run, one job may as well have every core.
      const int threads =
          lease->backlog() ? std::max(cores_ / slots_, 1) : cores_;
      const absl::Time start = absl::Now();
      const v1::Report report = Attempt(farm_, *lease, threads, slot, entry);
      if (entry.abandoned()) continue;
      next = Finish(*lease, report, entry, absl::Now() - start);
    }
    if (--busy_slots_ == 0) kill(getpid(), SIGTERM);
  }

  // One slot at a time asks. Nothing means that the slot's work is over.
  std::optional<v1::Lease> Claim(ForkServer& forks) {
    const std::lock_guard turn(claim_turn_);
    while (!draining_) {
      // So that the job need not wait for it. Run reports a failure.
      if (!ledger_.closed()) forks.Start().IgnoreError();
      const std::shared_ptr<grpc::ClientContext> call = NewClaimCall();
      if (call == nullptr) break;
      v1::ClaimRequest request;
      *request.mutable_worker() = State();
      request.set_wait_ms(absl::ToInt64Milliseconds(kClaimWait));
      v1::ClaimResponse response;
      const absl::Status status =
          FromGrpc(stub_.Claim(call.get(), request, &response));
      draining_ = response.drain();
      if (draining_) spdlog::info("draining");
      if (response.has_lease()) return std::move(*response.mutable_lease());
      if (IsRefusal(status)) GiveUp(status);
      if (!status.ok() && !ledger_.closed()) absl::SleepFor(kPauseAfterFault);
    }
    return std::nullopt;
  }

  // Null once the worker is leaving.
  std::shared_ptr<grpc::ClientContext> NewClaimCall() {
    const std::lock_guard lock(mutex_);
    if (ledger_.closed()) return nullptr;
    claim_call_ = farm_.NewContext(2 * kClaimWait);
    claim_call_->set_wait_for_ready(true);
    return claim_call_;
  }

  // Returns the slot's next job, if one is ready.
  std::optional<v1::Lease> Finish(const v1::Lease& lease, v1::Report report,
                                  const Ledger::Entry& entry,
                                  absl::Duration took) {
    v1::FinishResponse response;
    const absl::Status status = RetryWhileUnavailable(
        [&] {
          const std::shared_lock not_leaving(finishing_);
          report.clear_claimant();
          if (!ledger_.closed() && !draining_)
            *report.mutable_claimant() = State();
          return FromGrpc(
              stub_.Finish(farm_.NewContext().get(), report, &response));
        },
        [&] { return !entry.abandoned(); });
    if (!status.ok()) {
      spdlog::warn("{}: the report was refused: {}", lease.label(),
                   Message(status));
    } else if (report.outcome() != v1::OUTCOME_DONE) {
      spdlog::warn("{}: {}", lease.label(), report.error());
    } else {
      spdlog::info("{}: done in {:.2f} s and {}", lease.label(),
                   absl::ToDoubleSeconds(took),
                   FormatByteSize(report.peak_bytes()));
    }
    // A disk that is full for a moment should not use up the job's tries.
    if (report.outcome() == v1::OUTCOME_STORAGE) {
      absl::SleepFor(absl::Seconds(1));
    }
    if (!response.has_next() || ledger_.closed()) return std::nullopt;
    return std::move(*response.mutable_next());
  }

  void GiveUp(const absl::Status& refusal) {
    const std::lock_guard lock(mutex_);
    refusal_.Update(refusal);
    ledger_.Close();
    kill(getpid(), SIGTERM);
  }

  // Stops the jobs and hands them back, all in one call.
  void Leave() {
    // A transfer may hang on a server that is paused. Its lease will expire.
    alarm(kSecondsToLeave);
    {
      const std::lock_guard lock(mutex_);
      ledger_.Close();
      if (claim_call_ != nullptr) claim_call_->TryCancel();
    }
    const std::lock_guard no_claim_under_way(claim_turn_);
    const std::lock_guard no_report_under_way(finishing_);
    v1::HeartbeatRequest request;
    request.mutable_worker()->set_id(id_);
    request.set_leaving(true);
    v1::HeartbeatResponse response;
    stub_.Heartbeat(farm_.NewContext(kHeartbeatTimeout).get(), request,
                    &response);
  }

  const WorkerOptions& options_;
  const FarmChannel farm_;
  v1::Work::Stub stub_;
  const MemorySources memory_;
  const std::string id_ = RandomToken();
  const std::string name_ = options_.name.empty() ? HostName() : options_.name;
  const int cores_ = GrantedCores();
  const int slots_;
  std::atomic<int> busy_slots_;
  Ledger ledger_;
  bool connected_ = true;

  // Shared by the slots that are reporting, and so may be given a job.
  std::shared_mutex finishing_;

  // Held by the slot that is claiming.
  std::mutex claim_turn_;
  std::atomic<bool> draining_ = false;

  // Guards the fields below it.
  std::mutex mutex_;
  std::shared_ptr<grpc::ClientContext> claim_call_;
  absl::Status refusal_;
};

}  // namespace

absl::Status RunWorker(const WorkerOptions& options) {
  BecomeDaemon(options.quiet);
  RETURN_IF_ERROR(CheckPlainText("--name", options.name));
  MemorySources memory{.environment = std::getenv};
  memory.cap_bytes = options.memory_bytes;
  if (memory.cap_bytes.value_or(kMebibyte) < kMebibyte) {
    return InvalidArgument("--memory is {0} bytes; add a unit, as in {0}M",
                           *memory.cap_bytes);
  }
  RETURN_IF_ERROR(Annotate(NewScratchFile().status(), "TMPDIR"));
  ASSIGN_OR_RETURN(FarmChannel farm, FarmChannel::Open(options.farm));
  return Worker(options, std::move(farm), std::move(memory)).Run();
}

}  // namespace eyebake
