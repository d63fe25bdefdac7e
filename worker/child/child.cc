#include "worker/child/child.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <memory>
#include <new>
#include <optional>
#include <utility>

#include "common/byte_size.h"
#include "common/status.h"
#include "worker/jobs/jobs.h"
#include "worker/memory/budget.h"

// After each job, the child either exits or sends the size of its heap.

namespace eyebake {
namespace {

constexpr int kExitOutOfMemory = 101;
constexpr int kExitSpoolFailed = 102;

// The most that a small job is expected to take. A child keeps no more heap
// either, since between jobs no reservation covers it.
constexpr int64_t kSmallBytes = 28 * kMebibyte;

// A sanitizer's shadow memory is past any limit.
#ifdef __SANITIZE_ADDRESS__
constexpr bool kCanLimitMemory = false;
#else
constexpr bool kCanLimitMemory = true;
#endif

// RLIMIT_DATA does not count the pages of code, which the reservation must
// cover too.
int64_t HeapLimit(const ChildOrder& order) {
  constexpr int64_t kCodeBytes = 16 * kMebibyte;
  return std::max<int64_t>(order.memory_limit_bytes - kCodeBytes, 0);
}

void LimitMemory(const ChildOrder& order, int64_t idle_bytes) {
  // It counts a thread's whole stack, of which little is ever touched.
  constexpr int64_t kStackBytes = 8 * kMebibyte;
  rlimit data{};
  getrlimit(RLIMIT_DATA, &data);
  data.rlim_cur = std::min<rlim_t>(
      idle_bytes + (order.threads - 1) * kStackBytes + HeapLimit(order),
      data.rlim_max);
  if (kCanLimitMemory) setrlimit(RLIMIT_DATA, &data);
}

// Small jobs do, unless they have threads: those threads' heaps would count
// against a later job that cannot use them.
bool SharesAChild(const ChildOrder& order) {
  return order.expected_bytes < kSmallBytes && order.threads == 1;
}

// Huge pages spare a large job most of its page faults, but would be a good
// part of a small one's peak, and make that hard to predict.
void ChoosePageSize(const ChildOrder& order) {
  prctl(PR_SET_THP_DISABLE, order.expected_bytes < kSmallBytes, 0, 0, 0);
}

// In the fork server, this keeps TBB from starting a thread, which no child
// would inherit.
void LimitThreads(int threads) {
  // The new limit is made before the old one ends, so there is always one.
  static std::unique_ptr<tbb::global_control> limit;
  limit = std::make_unique<tbb::global_control>(
      tbb::global_control::max_allowed_parallelism, threads);
}

// Exits unless the job's report is written.
void RunLimited(const ReceivedOrder& job, int64_t idle_bytes) {
  const auto& [order, spool, log] = job;
  dup2(log.get(), STDOUT_FILENO);
  dup2(log.get(), STDERR_FILENO);
  LimitMemory(order, idle_bytes);
  ChoosePageSize(order);
  try {
    LimitThreads(order.threads);
    const PeakMeter meter(SharesAChild(order) ? PeakMeter::Method::kAllocated
                                              : PeakMeter::Method::kResident);
    const absl::Status status = RunSpooledJob(spool.get(), order.layout, meter);
    if (status.ok()) return;
    // The log is on the same disk, which may be full.
    WriteAll(log.get(), Message(status)).IgnoreError();
    _exit(kExitSpoolFailed);
  } catch (const std::bad_alloc&) {
    _exit(kExitOutOfMemory);
  }
}

[[noreturn]] void LiveAsChild(int socket) {
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::set_new_handler([] { _exit(kExitOutOfMemory); });
  const int64_t idle_bytes = MeasureProcess(getpid()).data_bytes;
  while (const std::optional<ReceivedOrder> job = ReceiveOrder(socket)) {
    prctl(PR_SET_NAME, "eyebake-job");
    RunLimited(*job, idle_bytes);
    const int64_t kept_bytes = MeasureProcess(getpid()).data_bytes - idle_bytes;
    if (!SharesAChild(job->order) || kept_bytes > kSmallBytes) break;
    prctl(PR_SET_NAME, "eyebake-idle");
    send(socket, &kept_bytes, sizeof kept_bytes, MSG_NOSIGNAL);
  }
  _exit(0);
}

// Reads what wait4() says of a child.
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

}  // namespace

void PrepareChildren() {
  LimitThreads(1);
  tbb::parallel_for(0, 2, [](int) {});
  PrepareJobs();
  // Memory that is given back to the kernel must be faulted in again.
  mallopt(M_MMAP_THRESHOLD, 4 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, 32 * kMebibyte);
}

bool Child::Start(const ReceivedOrder& job, int foreign) {
  const auto send_order = [&] {
    return SendOrder(socket(), job.order, job.spool.get(), job.log.get());
  };
  const bool suits = pid_ != 0 && SharesAChild(job.order) &&
                     kept_bytes_ <= HeapLimit(job.order);
  if (suits && send_order()) return true;
  Kill();
  return Fork(job, foreign) && send_order();
}

bool Child::Fork(const ReceivedOrder& job, int foreign) {
  absl::StatusOr<SocketPair> ends = SocketPair::Open();
  if (!ends.ok()) return false;
  const pid_t server = getpid();
  const pid_t pid = fork();
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server) _exit(1);
    for (const int fd :
         {foreign, ends->ours.get(), job.spool.get(), job.log.get()})
      close(fd);
    LiveAsChild(ends->theirs.get());
  }
  pid_ = std::max(pid, 0);
  kept_bytes_ = 0;
  socket_ = std::move(ends->ours);
  return pid > 0;
}

int64_t Child::ResidentBytes() const {
  return MeasureProcess(pid_).resident_bytes;
}

std::optional<ChildEnd> Child::Finish(const ChildOrder& order) {
  const ssize_t got =
      TEMP_FAILURE_RETRY(recv(socket(), &kept_bytes_, sizeof kept_bytes_, 0));
  if (got > 0) return ChildEnd{ChildEnd::How::kReported};
  const bool left_it_unread = got < 0 && errno == ECONNRESET;
  int status = 0;
  rusage usage{};
  TEMP_FAILURE_RETRY(wait4(std::exchange(pid_, 0), &status, 0, &usage));
  socket_ = UniqueFd();
  if (left_it_unread) return std::nullopt;
  // Earlier jobs blur the peak. If that misleads, the retry has its own child.
  return ExplainEnd(order, status,
                    int64_t{usage.ru_maxrss} * 1024 - kept_bytes_);
}

void Child::Kill() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  TEMP_FAILURE_RETRY(waitpid(pid_, nullptr, 0));
  pid_ = 0;
  socket_ = UniqueFd();
}

}  // namespace eyebake
