// What /metrics shows. docs/monitoring.md explains each series.

#ifndef EYEBAKE_SERVER_METRICS_METRICS_H_
#define EYEBAKE_SERVER_METRICS_METRICS_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace eyebake {

// The farm at one moment, from which the gauges are set.
struct FarmLevels {
  struct Jobs {
    std::string kind;
    std::string state;
    int64_t count = 0;
  };

  // The number of jobs in `state`, of all kinds.
  int64_t Count(const std::string& state) const;

  std::vector<Jobs> jobs;
  int64_t unplaceable_jobs = 0;
  int64_t active_workers = 0;
  int64_t draining_workers = 0;
  int64_t slots = 0;
  int64_t budget_bytes = 0;
  int64_t reserved_bytes = 0;
  int64_t measured_bytes = 0;
  int64_t store_bytes = 0;
  // The part that may not be evicted.
  int64_t store_held_bytes = 0;
  int64_t store_capacity_bytes = 0;
  // Since 1970; 0 without a certificate.
  int64_t certificate_end_seconds = 0;
};

// Thread-safe. Label values must come from small fixed sets; stages, which
// workers name, are bounded here.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  // Starts series at zero, so that their first increase shows in a rate.
  void DeclareKind(const std::string& kind);
  void DeclareRetryCause(const std::string& cause);

  void JobStarted(const std::string& kind, double waited_seconds);
  void JobDone(const std::string& kind, double seconds);
  void JobFailed(const std::string& kind);
  void JobRetried(const std::string& cause);
  void CacheHit(const std::string& kind);
  void StageRan(const std::string& stage, double seconds);
  void PeakMeasured(double measured_over_predicted);
  void BlobEvicted();
  void RpcServed(const std::string& method, const std::string& code,
                 double seconds);

  // Jobs done or failed since this process started.
  int64_t jobs_finished() const;

  // In Prometheus' text format.
  std::string Render(const FarmLevels& levels);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_METRICS_METRICS_H_
