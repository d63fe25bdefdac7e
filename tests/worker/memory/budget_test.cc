#include "worker/memory/budget.h"

#include <gtest/gtest.h>

#include <map>
#include <string>

#include "common/byte_size.h"
#include "tests/support/scratch.h"

namespace eyebake {
namespace {

// A machine with 10,000 MiB available, of which a worker takes nine tenths.
class Budget : public ::testing::Test {
 protected:
  Budget() {
    root_.Write("proc/meminfo",
                "MemTotal: 16384000 kB\nMemAvailable:   10240000 kB\n");
  }

  void WriteMebibytes(const std::string& file, int64_t mebibytes,
                      const std::string& key = "") {
    root_.Write("sys/fs/cgroup/" + file,
                key + std::to_string(mebibytes * kMebibyte) + "\n");
  }

  int64_t Mebibytes(int64_t jobs_mebibytes = 0) {
    const auto environment = [this](const char* name) {
      return variables_.contains(name) ? variables_[name] : nullptr;
    };
    return MemoryBudget({root_.path(), environment, cap_},
                        jobs_mebibytes * kMebibyte) /
           kMebibyte;
  }

  ScratchFolder root_;
  std::map<std::string, const char*> variables_;
  std::optional<int64_t> cap_;
};

TEST_F(Budget, FollowsWhatIsAvailableAndCountsItsOwnJobsAsFree) {
  EXPECT_EQ(Mebibytes(), 9000);
  root_.Write("proc/meminfo", "MemAvailable: 1024000 kB\n");
  EXPECT_EQ(Mebibytes(), 900);
  EXPECT_EQ(Mebibytes(/*jobs_mebibytes=*/1000), 1800);
}

TEST_F(Budget, TheFlagLowersItAndCannotRaiseIt) {
  cap_ = kGibibyte;
  EXPECT_EQ(Mebibytes(), 1024);
  cap_ = 100 * kGibibyte;
  EXPECT_EQ(Mebibytes(), 9000);
}

TEST_F(Budget, StaysUnderTheLimitAtWhichAGroupIsThrottled) {
  root_.Write("proc/self/cgroup", "0::/worker\n");
  WriteMebibytes("worker/memory.max", 3000);
  WriteMebibytes("worker/memory.high", 1000);
  EXPECT_EQ(Mebibytes(), 900);
}

TEST_F(Budget, AParentsLimitBindsInCgroupV2) {
  root_.Write("proc/self/cgroup", "0::/team/worker\n");
  root_.Write("sys/fs/cgroup/team/worker/memory.max", "max\n");
  WriteMebibytes("team/memory.max", 3000);
  WriteMebibytes("team/memory.current", 1500);
  WriteMebibytes("team/memory.stat", 500, "active_file 7\ninactive_file ");
  EXPECT_EQ(Mebibytes(), 1800);
}

TEST_F(Budget, AContainerSeesItsCgroupV1AtTheRoot) {
  root_.Write("proc/self/cgroup", "5:cpu:/x\n4:memory:/docker/abc\n0::/\n");
  root_.Write("sys/fs/cgroup/memory/memory.limit_in_bytes",
              "9223372036854771712\n");
  EXPECT_EQ(Mebibytes(), 9000);
  WriteMebibytes("memory/memory.limit_in_bytes", 1100);
  WriteMebibytes("memory/memory.usage_in_bytes", 100);
  EXPECT_EQ(Mebibytes(), 900);
  WriteMebibytes("memory/memory.usage_in_bytes", 1200);
  EXPECT_EQ(Mebibytes(), 0);
}

TEST_F(Budget, KeepsWithinSlurmsGrantWithRoomForTheWorker) {
  variables_ = {{"SLURM_MEM_PER_CPU", "500"}, {"SLURM_CPUS_ON_NODE", "4"}};
  EXPECT_EQ(Mebibytes(), 2000 - 96);
  variables_ = {{"SLURM_MEM_PER_NODE", "1000"}};
  EXPECT_EQ(Mebibytes(), 1000 - 96);
  variables_ = {{"SLURM_MEM_PER_NODE", "0"}};
  EXPECT_EQ(Mebibytes(), 9000);
}

}  // namespace
}  // namespace eyebake
