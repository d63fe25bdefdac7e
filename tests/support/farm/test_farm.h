// A farm in this process, with a clock that the test moves and no real workers.

#ifndef EYEBAKE_TESTS_SUPPORT_FARM_TEST_FARM_H_
#define EYEBAKE_TESTS_SUPPORT_FARM_TEST_FARM_H_

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/byte_size.h"
#include "proto/batch.pb.h"
#include "proto/work.pb.h"
#include "server/farm/farm.h"
#include "tests/support/scratch.h"

namespace eyebake {

// A node of a made-up job, whose one output is ResultOf its settings and
// inputs.
struct Step {
  // Its label and its settings.
  std::string name;
  // Indices of earlier steps.
  std::vector<int> needs;
  std::vector<int> can_do_without;
  // The content of a blob that it reads, if not empty.
  std::string art;
  int64_t estimate_bytes = kMebibyte;
};

v1::SubmitRequest Request(const std::vector<Step>& steps,
                          const std::string& owner = "ana");
// `count` steps that need nothing: "NAME 0" and so on.
std::vector<Step> Steps(const std::string& name, int count,
                        int64_t estimate_bytes = kMebibyte);
std::string ResultOf(const std::string& name,
                     const std::vector<std::string>& inputs);

v1::WorkerState WorkerNamed(const std::string& name,
                            int64_t budget_bytes = 64 * kGibibyte);

class TestFarm {
 public:
  static constexpr absl::Duration kLeaseTerm = absl::Seconds(15);

  explicit TestFarm(int64_t store_bytes = kGibibyte,
                    bool tokens_required = false);

  Farm& operator*() { return *farm_; }
  Farm* operator->() { return farm_.get(); }
  DataFolder data() const { return options_.data; }

  absl::Status Restart();
  // Moves the clock, and has the farm notice.
  void Pass(absl::Duration time);

  absl::Status Put(const std::string& bytes);
  absl::StatusOr<std::string> Get(const std::string& digest);
  absl::StatusOr<BatchId> Submit(const v1::SubmitRequest& request);
  // Uploads the steps' art too, and must succeed.
  BatchId Start(const std::vector<Step>& steps,
                const std::string& owner = "ana");
  absl::Status Apply(void (*change)(Transaction&, BatchId), BatchId batch);

  // Waits for a job, which must come.
  v1::Lease Claim(const v1::WorkerState& worker = WorkerNamed("desk"));
  std::optional<v1::Lease> TryClaim(
      const v1::WorkerState& worker = WorkerNamed("desk"));
  // Does what a worker would, and reports.
  absl::Status Work(const v1::Lease& lease, int64_t peak_bytes = 0);
  absl::Status Fail(const v1::Lease& lease, v1::Outcome outcome);
  // Works until the queue is empty, and returns the labels of the jobs.
  std::vector<std::string> WorkAll();

  v1::Batch Describe(BatchId batch);
  v1::ListJobsResponse Jobs(BatchId batch);
  // Path to content, once what was lost has been made again.
  std::map<std::string, std::string> Fetch(BatchId batch);
  int64_t Number(const char* sql);

 private:
  std::optional<v1::Lease> Claim(const v1::WorkerState& worker, int wait_ms);

  ScratchFolder folder_;
  std::atomic<int64_t> now_ms_ = 1'000'000'000;
  FarmOptions options_;
  std::unique_ptr<Farm> farm_;
};

}  // namespace eyebake

#endif  // EYEBAKE_TESTS_SUPPORT_FARM_TEST_FARM_H_
