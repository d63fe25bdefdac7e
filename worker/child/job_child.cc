#include "worker/child/job_child.h"

#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <new>

#include "common/byte_size.h"
#include "common/files.h"
#include "common/status.h"
#include "worker/memory/budget.h"

namespace eyebake {
namespace {

constexpr int kExitOutOfMemory = 101;
constexpr int kExitSpoolFailed = 102;

// A sanitizer's shadow memory is past any limit.
#ifdef __SANITIZE_ADDRESS__
constexpr bool kCanLimitMemory = false;
#else
constexpr bool kCanLimitMemory = true;
#endif

void LimitMemory(const ChildOrder& order) {
  // RLIMIT_DATA counts a thread's whole stack, of which little is ever touched,
  // and not the pages of code, which the reservation must cover too.
  constexpr int64_t kStackBytes = 8 * kMebibyte;
  constexpr int64_t kCodeBytes = 16 * kMebibyte;
  const auto limit = static_cast<rlim_t>(
      MeasureProcess(getpid()).data_bytes + (order.threads - 1) * kStackBytes +
      std::max<int64_t>(order.memory_limit_bytes - kCodeBytes, 0));
  const rlimit data{limit, limit};
  if (kCanLimitMemory) setrlimit(RLIMIT_DATA, &data);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::set_new_handler([] { _exit(kExitOutOfMemory); });
}

// Huge pages spare a large job most of its page faults, but would be a good
// part of a small one's peak, and make that hard to predict.
void ChoosePageSize(const ChildOrder& order) {
  constexpr int64_t kSmallJobBytes = 64 * kMebibyte;
  prctl(PR_SET_THP_DISABLE, order.memory_limit_bytes < kSmallJobBytes, 0, 0, 0);
}

}  // namespace

void OfferChildrenHugePages() {
  const char* given = std::getenv("GLIBC_TUNABLES");
  const std::string tunables =
      fmt::format("glibc.malloc.hugetlb=1:{}", given != nullptr ? given : "");
  setenv("GLIBC_TUNABLES", tunables.c_str(), /*replace=*/1);
}

void LiveAsChild(const ChildOrder& order, int spool, int log) {
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  LimitMemory(order);
  ChoosePageSize(order);
  try {
    const tbb::global_control threads(
        tbb::global_control::max_allowed_parallelism, order.threads);
    const absl::Status status = RunSpooledJob(spool, order.layout);
    // The log is on the same disk, which may be full.
    WriteAll(log, Message(status)).IgnoreError();
    _exit(status.ok() ? 0 : kExitSpoolFailed);
  } catch (const std::bad_alloc&) {
    _exit(kExitOutOfMemory);
  }
}

ChildEnd ExplainEnd(const ChildOrder& order, int wait_status,
                    int64_t peak_bytes) {
  if (WIFSIGNALED(wait_status)) {
    // Some libraries abort, or write through null, when malloc fails.
    if (peak_bytes > order.memory_limit_bytes / 4 * 3) {
      return {ChildEnd::How::kOutOfMemory};
    }
    return {ChildEnd::How::kCrashed, WTERMSIG(wait_status)};
  }
  switch (WEXITSTATUS(wait_status)) {
    case 0:
      return {ChildEnd::How::kReported};
    case kExitOutOfMemory:
      return {ChildEnd::How::kOutOfMemory};
    case kExitSpoolFailed:
      return {ChildEnd::How::kSpoolFailed};
    default:
      return {ChildEnd::How::kCrashed};
  }
}

}  // namespace eyebake
