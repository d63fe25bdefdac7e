#include "worker/child/fork_server.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>

#include "common/status.h"
#include "worker/child/child.h"

// The worker sends an order. The server answers with a Tick every kTickMs, the
// last of which has the job's end. Any other message from the worker stops the
// child.

namespace eyebake {
namespace {

constexpr int kSocketFd = 3;
constexpr int kIdleChildMs = 200;

struct Tick {
  int64_t resident_bytes = 0;
  std::optional<ChildEnd> end;
};

void SendTick(const Tick& tick) {
  send(kSocketFd, &tick, sizeof tick, MSG_NOSIGNAL);
}

// Nothing if the child died before it began.
std::optional<ChildEnd> Supervise(const ReceivedOrder& job, Child& child) {
  if (!child.Start(job, kSocketFd)) return std::nullopt;
  std::array<pollfd, 2> watched = {
      {{child.socket(), POLLIN, 0}, {kSocketFd, POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), ForkServer::kTickMs) <= 0)
    SendTick({child.ResidentBytes()});
  if (watched[0].revents != 0) return child.Finish(job.order);
  child.Kill();
  return ChildEnd{ChildEnd::How::kStopped};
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
  PrepareChildren();
  Child child;
  while (const std::optional<ReceivedOrder> job = ReceiveOrder(kSocketFd)) {
    std::optional<ChildEnd> end = Supervise(*job, child);
    // Whatever killed an idle child is not this job's fault.
    if (!end) end = Supervise(*job, child);
    SendTick({.end = end.value_or(ChildEnd())});
    if (!AwaitOrder(kSocketFd, kIdleChildMs)) child.Kill();
  }
  return 0;
}

absl::Status ForkServer::Start() {
  if (process_ && !process_->HasEnded()) return absl::OkStatus();
  ASSIGN_OR_RETURN(SocketPair ends, SocketPair::Open());
  socket_ = std::move(ends.ours);
  // This very program, even if a newer one has been installed over it.
  ASSIGN_OR_RETURN(
      process_,
      Process::Spawn("/proc/self/exe", {"eyebake-worker", kForkServerFlag},
                     {.descriptors = {{kSocketFd, ends.theirs.get()}}}));
  return absl::OkStatus();
}

absl::StatusOr<ChildEnd> ForkServer::Run(const ChildOrder& order, int spool,
                                         int log, const Watcher& keep_going) {
  RETURN_IF_ERROR(Start());
  if (!SendOrder(socket_.get(), order, spool, log)) {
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
