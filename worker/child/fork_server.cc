#include "worker/child/fork_server.h"

#include <malloc.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <new>

#include "common/byte_size.h"
#include "common/files.h"
#include "common/status.h"
#include "worker/jobs/jobs.h"
#include "worker/memory/budget.h"

// The worker sends a ChildOrder with the spool and the log attached. The server
// answers with a Tick every kTickMs, the last of which has the child's end. Any
// other message from the worker stops the child.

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

// In the fork server, this keeps TBB from starting a thread, which no child
// would inherit.
std::optional<tbb::global_control>& ThreadLimit() {
  static std::optional<tbb::global_control> limit;
  return limit;
}

// What each child would otherwise do for itself, at a cost of some
// milliseconds.
void WarmUp() {
  ThreadLimit().emplace(tbb::global_control::max_allowed_parallelism, 1);
  tbb::parallel_for(0, 2, [](int) {});
  PrepareJobs();
  // Memory that is given back to the kernel must be faulted in again.
  mallopt(M_MMAP_THRESHOLD, 4 * kMebibyte);
  mallopt(M_TRIM_THRESHOLD, 32 * kMebibyte);
}

// Limits this process, runs the job and exits.
[[noreturn]] void LiveAsChild(const ChildOrder& order, int spool, int log) {
  dup2(log, STDOUT_FILENO);
  dup2(log, STDERR_FILENO);
  LimitMemory(order);
  ChoosePageSize(order);
  try {
    const tbb::global_control threads(
        tbb::global_control::max_allowed_parallelism, order.threads);
    ThreadLimit().reset();
    const absl::Status status = RunSpooledJob(spool, order.layout);
    // The log is on the same disk, which may be full.
    WriteAll(log, Message(status)).IgnoreError();
    _exit(status.ok() ? 0 : kExitSpoolFailed);
  } catch (const std::bad_alloc&) {
    _exit(kExitOutOfMemory);
  }
}

// Reads what wait4() says of such a child.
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

constexpr int kSocketFd = 3;

struct Tick {
  int64_t resident_bytes = 0;
  std::optional<ChildEnd> end;
};

using Descriptors = std::array<int, 2>;

// The buffers of one ChildOrder and its descriptors.
class OrderMessage {
 public:
  explicit OrderMessage(ChildOrder& order) : data_{&order, sizeof order} {
    header_.msg_iov = &data_;
    header_.msg_iovlen = 1;
    header_.msg_control = control_.data();
    header_.msg_controllen = control_.size();
  }

  bool Send(int socket, Descriptors descriptors) {
    cmsghdr* rights = CMSG_FIRSTHDR(&header_);
    *rights = {CMSG_LEN(sizeof descriptors), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(rights), descriptors.data(), sizeof descriptors);
    return TEMP_FAILURE_RETRY(sendmsg(socket, &header_, MSG_NOSIGNAL)) > 0;
  }

  // False once the worker has gone. A late stop brings no descriptors.
  bool Receive(int socket, std::optional<Descriptors>& descriptors) {
    if (TEMP_FAILURE_RETRY(recvmsg(socket, &header_, 0)) <= 0) return false;
    if (const cmsghdr* rights = CMSG_FIRSTHDR(&header_)) {
      std::memcpy(descriptors.emplace().data(), CMSG_DATA(rights),
                  sizeof(Descriptors));
    }
    return true;
  }

 private:
  iovec data_;
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(Descriptors))> control_{};
  msghdr header_{};
};

void SendTick(const Tick& tick) {
  send(kSocketFd, &tick, sizeof tick, MSG_NOSIGNAL);
}

// `life` is a pipe whose other end the child alone holds.
ChildEnd Supervise(const ChildOrder& order, pid_t child, int life) {
  std::array<pollfd, 2> watched = {{{life, POLLIN, 0}, {kSocketFd, POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), ForkServer::kTickMs) <= 0) {
    SendTick({MeasureProcess(child).resident_bytes});
  }
  const bool stopped = watched[0].revents == 0;
  if (stopped) kill(child, SIGKILL);
  int status = 0;
  rusage usage{};
  TEMP_FAILURE_RETRY(wait4(child, &status, 0, &usage));
  if (stopped) return {ChildEnd::How::kStopped};
  return ExplainEnd(order, status, int64_t{usage.ru_maxrss} * 1024);
}

ChildEnd RunChild(const ChildOrder& order, int spool, int log) {
  Descriptors ends;
  if (pipe(ends.data()) != 0) return {};
  const UniqueFd life(ends[0]);
  const pid_t server = getpid();
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != server) _exit(1);
    prctl(PR_SET_NAME, "eyebake-job");
    close(kSocketFd);
    LiveAsChild(order, spool, log);
  }
  close(ends[1]);
  return child < 0 ? ChildEnd() : Supervise(order, child, life.get());
}

}  // namespace

void TuneForkServers() {
  setenv("LD_BIND_NOW", "1", /*replace=*/1);
  const char* given = std::getenv("GLIBC_TUNABLES");
  const std::string tunables =
      fmt::format("glibc.malloc.hugetlb=1:{}", given != nullptr ? given : "");
  setenv("GLIBC_TUNABLES", tunables.c_str(), /*replace=*/1);
}

// SIGTERM and SIGINT stay blocked, as the worker had them, here and in the
// children: when a whole group is signalled, the worker hands its jobs back.
int ServeForks() {
  prctl(PR_SET_NAME, "eyebake-forker");
  WarmUp();
  while (true) {
    ChildOrder order;
    std::optional<Descriptors> descriptors;
    if (!OrderMessage(order).Receive(kSocketFd, descriptors)) return 0;
    if (!descriptors) continue;
    const UniqueFd spool((*descriptors)[0]);
    const UniqueFd log((*descriptors)[1]);
    SendTick({.end = RunChild(order, spool.get(), log.get())});
  }
}

absl::Status ForkServer::Start() {
  if (process_ && !process_->HasEnded()) return absl::OkStatus();
  Descriptors ends;
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    return ErrnoStatus("cannot make a socket pair");
  }
  socket_ = UniqueFd(ends[0]);
  const UniqueFd theirs(ends[1]);
  // This very program, even if a newer one has been installed over it.
  ASSIGN_OR_RETURN(
      process_,
      Process::Spawn("/proc/self/exe", {"eyebake-worker", kForkServerFlag},
                     {.descriptors = {{kSocketFd, theirs.get()}}}));
  return absl::OkStatus();
}

absl::StatusOr<ChildEnd> ForkServer::Run(const ChildOrder& order, int spool,
                                         int log, const Watcher& keep_going) {
  RETURN_IF_ERROR(Start());
  ChildOrder sent = order;
  if (!OrderMessage(sent).Send(socket_.get(), {spool, log})) {
    absl::Status error = ErrnoStatus("cannot reach the fork server");
    process_.reset();
    return error;
  }
  Tick tick;
  while (TEMP_FAILURE_RETRY(recv(socket_.get(), &tick, sizeof tick, 0)) > 0) {
    if (tick.end) return *tick.end;
    if (!keep_going(tick.resident_bytes)) {
      send(socket_.get(), "x", 1, MSG_NOSIGNAL);
    }
  }
  // The server was killed, and its child with it. The next job starts another.
  process_.reset();
  return ChildEnd{ChildEnd::How::kCrashed, SIGKILL};
}

ForkServer::~ForkServer() {
  socket_ = UniqueFd();
  if (process_) process_->Wait();
}

}  // namespace eyebake
