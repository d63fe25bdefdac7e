#include "common/cgroup.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "tests/support/scratch.h"

namespace eyebake {
namespace {

TEST(UsableCores, FollowAParentsQuotaInCgroupV2) {
  const ScratchFolder root;
  const int all = UsableCores(root.path());
  root.Write("proc/self/cgroup", "0::/pod/worker\n");
  root.Write("sys/fs/cgroup/pod/worker/cpu.max", "max 100000\n");
  EXPECT_EQ(UsableCores(root.path()), all);
  root.Write("sys/fs/cgroup/pod/cpu.max", "150000 100000\n");
  EXPECT_EQ(UsableCores(root.path()), std::min(all, 2));
  root.Write("sys/fs/cgroup/pod/cpu.max", "20000 100000\n");
  EXPECT_EQ(UsableCores(root.path()), 1);
}

TEST(UsableCores, FollowAContainersQuotaInCgroupV1) {
  for (const std::string mount :
       {"sys/fs/cgroup/cpu", "sys/fs/cgroup/cpu,cpuacct"}) {
    const ScratchFolder root;
    const int all = UsableCores(root.path());
    root.Write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/0a1b\n");
    root.Write(mount + "/cpu.cfs_period_us", "100000\n");
    root.Write(mount + "/cpu.cfs_quota_us", "-1\n");
    EXPECT_EQ(UsableCores(root.path()), all);
    root.Write(mount + "/cpu.cfs_quota_us", "100000\n");
    EXPECT_EQ(UsableCores(root.path()), 1);
  }
}

}  // namespace
}  // namespace eyebake
