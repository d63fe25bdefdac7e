#include "server/metrics/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <atomic>
#include <mutex>
#include <set>

namespace eyebake {
namespace {

using prometheus::Counter;
using prometheus::Family;
using prometheus::Gauge;
using prometheus::Histogram;

constexpr size_t kMaxStages = 48;

Histogram::BucketBoundaries SecondsBuckets() {
  return {0.001, 0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600, 3600};
}

Histogram::BucketBoundaries RatioBuckets() {
  return {0.25, 0.5, 0.75, 0.9, 1, 1.1, 1.25, 1.5, 2, 4};
}

template <typename Metric>
Family<Metric>& Register(prometheus::Registry& registry,
                         const std::string& name, const std::string& help) {
  return prometheus::detail::Builder<Metric>()
      .Name("eyebake_" + name)
      .Help(help)
      .Register(registry);
}

bool IsStageName(const std::string& stage) {
  return stage.size() <= 32 &&
         stage.find_first_not_of("abcdefghijklmnopqrstuvwxyz_- ") ==
             std::string::npos;
}

// A registry of the moment, so that concurrent scrapes share no gauge.
std::vector<prometheus::MetricFamily> Gauges(const FarmLevels& levels) {
  prometheus::Registry registry;
  const auto set = [&](const std::string& name, const std::string& help,
                       const prometheus::Labels& labels, int64_t value) {
    Register<Gauge>(registry, name, help).Add(labels).Set(value);
  };
  for (const FarmLevels::Jobs& jobs : levels.jobs) {
    set("jobs", "Jobs in the job table.",
        {{"kind", jobs.kind}, {"state", jobs.state}}, jobs.count);
  }
  set("jobs_unplaceable", "Queued jobs that no connected worker can hold.", {},
      levels.unplaceable_jobs);
  for (const auto& [state, count] : {std::pair{"active", levels.active_workers},
                                     {"draining", levels.draining_workers}}) {
    set("workers", "Connected workers.", {{"state", state}}, count);
  }
  set("worker_slots", "Jobs that the workers can run at once.", {},
      levels.slots);
  for (const auto& [use, bytes] : {std::pair{"budget", levels.budget_bytes},
                                   {"reserved", levels.reserved_bytes},
                                   {"measured", levels.measured_bytes}}) {
    set("worker_memory_bytes", "Memory for jobs, over all workers.",
        {{"use", use}}, bytes);
  }
  set("store_bytes", "Size of the blob store.", {}, levels.store_bytes);
  set("store_held_bytes", "What live, unfetched and kept batches hold.", {},
      levels.store_held_bytes);
  set("store_capacity_bytes", "The blob store's cap.", {},
      levels.store_capacity_bytes);
  set("certificate_end_timestamp_seconds",
      "When the TLS certificate ends; 0 without one.", {},
      levels.certificate_end_seconds);
  return registry.Collect();
}

}  // namespace

int64_t FarmLevels::Count(const std::string& state) const {
  int64_t total = 0;
  for (const Jobs& entry : jobs)
    total += entry.state == state ? entry.count : 0;
  return total;
}

struct Metrics::Families {
  prometheus::Registry registry;
  Family<Counter>& finished = Register<Counter>(
      registry, "jobs_finished_total", "Jobs that ended, done or failed.");
  Family<Histogram>& queue_wait = Register<Histogram>(
      registry, "job_queue_wait_seconds", "Time from ready to leased.");
  Family<Histogram>& duration = Register<Histogram>(
      registry, "job_duration_seconds", "Time from leased to done.");
  Family<Counter>& stages = Register<Counter>(
      registry, "stage_seconds_total", "Time in each stage of the engine.");
  Family<Counter>& cache_hits = Register<Counter>(
      registry, "cache_hits_total", "Jobs of a batch that needed no work.");
  Family<Counter>& retries = Register<Counter>(
      registry, "job_retries_total", "Attempts that went back to the queue.");
  Histogram& prediction =
      Register<Histogram>(registry, "memory_prediction_ratio",
                          "A job's measured peak over its predicted peak.")
          .Add({}, RatioBuckets());
  Counter& evictions = Register<Counter>(registry, "store_evictions_total",
                                         "Blobs evicted to make room.")
                           .Add({});
  Family<Histogram>& rpc_duration = Register<Histogram>(
      registry, "rpc_duration_seconds",
      "Time to serve a call. Claim and Watch include their waiting.");
  Family<Counter>& rpc_requests = Register<Counter>(
      registry, "rpc_requests_total", "Calls served, by gRPC status code.");

  std::atomic<int64_t> jobs_finished = 0;
  std::mutex stage_mutex;
  std::set<std::string> stage_names;
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}
Metrics::~Metrics() = default;

void Metrics::DeclareKind(const std::string& kind) {
  for (const char* outcome : {"done", "failed"}) {
    families_->finished.Add({{"kind", kind}, {"outcome", outcome}});
  }
  families_->cache_hits.Add({{"kind", kind}});
  families_->queue_wait.Add({{"kind", kind}}, SecondsBuckets());
  families_->duration.Add({{"kind", kind}}, SecondsBuckets());
}

void Metrics::DeclareRetryCause(const std::string& cause) {
  families_->retries.Add({{"cause", cause}});
}

void Metrics::JobStarted(const std::string& kind, double waited_seconds) {
  families_->queue_wait.Add({{"kind", kind}}, SecondsBuckets())
      .Observe(waited_seconds);
}

void Metrics::JobDone(const std::string& kind, double seconds) {
  families_->finished.Add({{"kind", kind}, {"outcome", "done"}}).Increment();
  families_->duration.Add({{"kind", kind}}, SecondsBuckets()).Observe(seconds);
  ++families_->jobs_finished;
}

void Metrics::JobFailed(const std::string& kind) {
  families_->finished.Add({{"kind", kind}, {"outcome", "failed"}}).Increment();
  ++families_->jobs_finished;
}

void Metrics::JobRetried(const std::string& cause) {
  families_->retries.Add({{"cause", cause}}).Increment();
}

void Metrics::CacheHit(const std::string& kind) {
  families_->cache_hits.Add({{"kind", kind}}).Increment();
}

void Metrics::StageRan(const std::string& stage, double seconds) {
  const bool plausible = seconds >= 0 && seconds < 1e6;
  if (!plausible) return;
  const std::lock_guard lock(families_->stage_mutex);
  std::set<std::string>& names = families_->stage_names;
  if (names.size() < kMaxStages && IsStageName(stage)) names.insert(stage);
  families_->stages.Add({{"stage", names.contains(stage) ? stage : "other"}})
      .Increment(seconds);
}

void Metrics::PeakMeasured(double measured_over_predicted) {
  families_->prediction.Observe(measured_over_predicted);
}

void Metrics::BlobEvicted() { families_->evictions.Increment(); }

void Metrics::RpcServed(const std::string& method, const std::string& code,
                        double seconds) {
  families_->rpc_requests.Add({{"method", method}, {"code", code}}).Increment();
  families_->rpc_duration.Add({{"method", method}}, SecondsBuckets())
      .Observe(seconds);
}

int64_t Metrics::jobs_finished() const { return families_->jobs_finished; }

std::string Metrics::Render(const FarmLevels& levels) {
  const prometheus::TextSerializer text;
  return text.Serialize(Gauges(levels)) +
         text.Serialize(families_->registry.Collect());
}

}  // namespace eyebake
