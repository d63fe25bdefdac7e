// A real server under simulated workers, which report each job done at once.

#include <benchmark/benchmark.h>
#include <fcntl.h>
#include <grpcpp/channel.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <ctime>
#include <future>
#include <random>
#include <thread>
#include <utility>

#include "absl/time/clock.h"
#include "common/byte_size.h"
#include "common/process.h"
#include "common/rpc/blob_transfer.h"
#include "common/status.h"
#include "common/version/version.h"
#include "proto/farm.grpc.pb.h"
#include "tests/support/scratch.h"

namespace eyebake {
namespace {

constexpr int kWorkers = 200;
constexpr int kJobsPerBatch = 10'000;
constexpr std::string_view kResult = "a result";

class Server {
 public:
  Server() {
    std::array<int, 2> ends;
    CHECK(pipe2(ends.data(), O_CLOEXEC) == 0);
    const UniqueFd ready(ends[0]);
    const UniqueFd theirs(ends[1]);
    const UniqueFd log = OpenFile("/dev/null", O_WRONLY).value();
    process_ = Process::Spawn(SERVER_PROGRAM,
                              {"eyebake-server", "--data", folder_ / "farm",
                               "--listen", "127.0.0.1:0", "--http", "off"},
                              {.descriptors = {{STDOUT_FILENO, theirs.get()},
                                               {STDERR_FILENO, log.get()}}})
                   .value();
    std::string line(256, '\0');
    CHECK(read(ready.get(), line.data(), line.size()) > 0);
    const size_t start = line.find("127.0.0.1:");
    address_ = line.substr(start, line.find('"', start) - start);
    const BlobRef blob{Digest::Of(kResult), std::ssize(kResult)};
    CHECK(UploadMissingBlobs(
              Dial(), {&blob, 1},
              [](size_t, const ByteSink& sink) { return sink(kResult); })
              .ok());
  }

  FarmChannel Dial() const { return FarmChannel::Open({address_}).value(); }

  // In batches of several owners.
  void Queue(const FarmChannel& farm, int jobs) const {
    for (int first = 0; first < jobs; first += kJobsPerBatch) {
      v1::SubmitPart part;
      v1::SubmitRequest& request = *part.mutable_request();
      request.set_request_id(RandomToken());
      request.set_owner(fmt::format("owner {}", first / kJobsPerBatch % 3));
      for (int i = first; i < std::min(first + kJobsPerBatch, jobs); ++i) {
        v1::Node& node = *request.add_nodes();
        node.set_kind(v1::JOB_KIND_RECONSTRUCT);
        // No message starts so, and the server leaves damage to the workers.
        node.set_settings(fmt::format("no {} {}", request.request_id(), i));
        node.set_label(fmt::format("unit pose {}", i));
        node.add_inputs()->set_digest(Digest::Of(kResult).hex());
        node.mutable_memory()->set_estimate_bytes(100 * kMebibyte);
        node.mutable_memory()->set_profile("pose");
      }
      part.set_last(true);
      v1::SubmitResponse response;
      v1::Batches::Stub stub(farm.channel());
      const auto context = farm.NewContext();
      const auto stream = stub.SubmitInParts(context.get(), &response);
      stream->WriteLast(part, {});
      const grpc::Status status = stream->Finish();
      if (!status.ok()) fmt::print(stderr, "{}\n", status.error_message());
      CHECK(status.ok());
    }
  }

  double CpuSeconds() const {
    clockid_t clock = 0;
    timespec time{};
    CHECK(clock_getcpuclockid(process_->pid(), &clock) == 0);
    clock_gettime(clock, &time);
    return absl::ToDoubleSeconds(absl::DurationFromTimespec(time));
  }

  double PeakMebibytes() const {
    const std::string status =
        ReadFile(fmt::format("/proc/{}/status", process_->pid())).value();
    return std::stod(status.substr(status.find("VmHWM:") + 6)) / 1024;
  }

 private:
  ScratchFolder folder_;
  std::optional<Process> process_;
  std::string address_;
};

// Each has a connection of its own, as a real worker has.
class SimulatedWorker {
 public:
  explicit SimulatedWorker(const Server& server)
      : farm_(server.Dial()), stub_(farm_.channel()) {
    v1::WorkerState& state = *claim_.mutable_worker();
    state.set_id(RandomToken());
    state.set_engine_version(std::string(EngineVersion()));
    state.set_budget_bytes(kGibibyte);
    claim_.set_wait_ms(30'000);
    farm_.channel()->WaitForConnected(
        absl::ToChronoTime(absl::InfiniteFuture()));
  }

  std::string Claim() {
    if (!next_.empty()) return std::exchange(next_, "");
    v1::ClaimResponse response;
    CHECK(stub_.Claim(farm_.NewContext().get(), claim_, &response).ok());
    CHECK(response.has_lease());
    return response.lease().token();
  }

  void Finish(const std::string& lease, bool wants_next = false) {
    v1::Report report;
    if (wants_next) *report.mutable_claimant() = claim_.worker();
    report.set_lease(lease);
    report.set_outcome(v1::OUTCOME_DONE);
    report.set_peak_bytes(90 * kMebibyte);
    v1::Blob& blob = *report.mutable_result()->add_outputs()->mutable_blob();
    blob.set_digest(Digest::Of(kResult).hex());
    blob.set_size(std::ssize(kResult));
    v1::FinishResponse response;
    CHECK(stub_.Finish(farm_.NewContext().get(), report, &response).ok());
    next_ = response.next().token();
  }

 private:
  const FarmChannel farm_;
  v1::Work::Stub stub_;
  v1::ClaimRequest claim_;
  std::string next_;
};

double Percentile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  return values[static_cast<size_t>(share * (values.size() - 1))];
}

// Runs `jobs` of the `queued`. With a `rate` per second, the claims arrive at
// random; without one, as fast as they can.
void Work(benchmark::State& state, int queued, int jobs, double rate) {
  const Server server;
  server.Queue(server.Dial(), queued);
  std::vector<std::unique_ptr<SimulatedWorker>> workers(kWorkers);
  for (auto& worker : workers)
    worker = std::make_unique<SimulatedWorker>(server);
  std::vector<double> due_seconds(jobs);
  std::mt19937 random(1);
  for (int i = 1; rate > 0 && i < jobs; ++i) {
    due_seconds[i] =
        due_seconds[i - 1] + std::exponential_distribution<>(rate)(random);
  }

  std::vector<double> claim_ms(jobs);
  std::atomic<int> next = 0;
  const double cpu_before = server.CpuSeconds();
  const absl::Time start = absl::Now();
  const auto work = [&](SimulatedWorker* worker) {
    for (int job = next++; job < jobs;) {
      // Counted from when it was due, so that a stall delays every claim in it.
      const absl::Time due =
          rate > 0 ? start + absl::Seconds(due_seconds[job]) : absl::Now();
      absl::SleepFor(due - absl::Now());
      const std::string lease = worker->Claim();
      claim_ms[job] = absl::ToDoubleMilliseconds(absl::Now() - due);
      job = next++;
      worker->Finish(lease, /*wants_next=*/rate == 0 && job < jobs);
    }
  };
  for (auto _ : state) {
    std::vector<std::jthread> threads;
    threads.reserve(workers.size());
    for (const auto& worker : workers) threads.emplace_back(work, worker.get());
  }
  state.counters["jobs_per_second"] =
      jobs / absl::ToDoubleSeconds(absl::Now() - start);
  state.counters["claim_p99_ms"] = Percentile(claim_ms, 0.99);
  state.counters["server_mib"] = server.PeakMebibytes();
  state.counters["server_cpu_ms_per_job"] =
      (server.CpuSeconds() - cpu_before) * 1000 / jobs;
}
BENCHMARK_CAPTURE(Work, TenThousand, 10'000, 10'000, 0)->Iterations(1);
BENCHMARK_CAPTURE(Work, HundredThousand, 100'000, 100'000, 0)->Iterations(1);
BENCHMARK_CAPTURE(Work, FiveHundredASecond, 100'000, 10'000, 500)
    ->Iterations(1);

// From the start of a submit to the lease in a waiting worker's hands.
void IdleStart(benchmark::State& state) {
  const Server server;
  const FarmChannel client = server.Dial();
  SimulatedWorker worker(server);
  std::vector<double> start_ms;
  for (auto _ : state) {
    auto lease = std::async(std::launch::async, [&] { return worker.Claim(); });
    absl::SleepFor(absl::Milliseconds(30));
    const absl::Time start = absl::Now();
    server.Queue(client, 1);
    lease.wait();
    start_ms.push_back(absl::ToDoubleMilliseconds(absl::Now() - start));
    worker.Finish(lease.get());
  }
  state.counters["median_ms"] = Percentile(start_ms, 0.5);
  state.counters["worst_ms"] = Percentile(start_ms, 1);
}
BENCHMARK(IdleStart)->Iterations(50);

}  // namespace
}  // namespace eyebake
