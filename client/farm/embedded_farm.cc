#include "client/farm/embedded_farm.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>

#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

// Where the server holds the lock, so that it lasts until the server is gone.
constexpr int kServersLockFd = 3;
constexpr const char* kStoreSize = "20G";

// For the signal handler: the worker, then the server.
std::array<std::atomic<pid_t>, 2> children;

// The kernel would kill them once we are gone. This way they are gone first.
void StopChildrenAndDie(int signal) {
  for (const pid_t child : children) {
    if (child == 0) continue;
    kill(child, SIGTERM);
    waitpid(child, nullptr, 0);
  }
  std::signal(signal, SIG_DFL);
  raise(signal);
}

absl::StatusOr<Process> StartSibling(const std::string& name,
                                     std::vector<std::string> arguments,
                                     SpawnOptions options = {}) {
  std::error_code ignored;
  const fs::path program =
      fs::read_symlink("/proc/self/exe", ignored).parent_path() / name;
  arguments.insert(arguments.begin(), program);
  options.dies_with_us = options.own_group = true;
  absl::StatusOr<Process> process =
      Process::Spawn(program, std::move(arguments), options);
  if (process.ok()) return process;
  return FailedPrecondition("{}; install it beside eyebake, or give --server",
                            Message(process.status()));
}

}  // namespace

absl::StatusOr<std::unique_ptr<EmbeddedFarm>> EmbeddedFarm::Start(
    const fs::path& data) {
  std::unique_ptr<EmbeddedFarm> farm(new EmbeddedFarm);
  RETURN_IF_ERROR(farm->Lock(data));
  // A socket's path is limited to 107 bytes, which this one always is within.
  farm->address_ = fmt::format("unix:/proc/{}/fd/{}/farm.sock", getpid(),
                               farm->folder_.get());
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(signal, StopChildrenAndDie) == SIG_IGN &&
        signal == SIGHUP) {
      std::signal(signal, SIG_IGN);
    }
  }
  RETURN_IF_ERROR(farm->StartServer(data));
  return farm;
}

EmbeddedFarm::~EmbeddedFarm() {
  for (std::optional<Process>* child : {&worker_, &server_}) {
    if (!*child) continue;
    (*child)->Signal(SIGTERM);
    (*child)->Wait();
  }
  for (std::atomic<pid_t>& child : children) child = 0;
}

absl::Status EmbeddedFarm::EnsureWorker() {
  if (worker_) {
    if (!worker_->HasEnded()) return absl::OkStatus();
    return FailedPrecondition("eyebake-worker ended with status {}",
                              worker_->Wait());
  }
  ASSIGN_OR_RETURN(worker_, StartSibling("eyebake-worker",
                                         {"--server", address_, "--quiet"}));
  children[0] = worker_->pid();
  return absl::OkStatus();
}

absl::Status EmbeddedFarm::Lock(const fs::path& data) {
  RETURN_IF_ERROR(MakeFolders(data));
  mkdir((data / "run").c_str(), 0700);
  ASSIGN_OR_RETURN(folder_, OpenFile(data / "run", O_RDONLY | O_DIRECTORY));
  if (flock(folder_.get(), LOCK_EX | LOCK_NB) == 0) return absl::OkStatus();
  fmt::print(stderr, "another bake is using {}; waiting for it to finish\n",
             data.native());
  if (TEMP_FAILURE_RETRY(flock(folder_.get(), LOCK_EX)) == 0)
    return absl::OkStatus();
  return ErrnoStatus("cannot lock " + data.native());
}

absl::Status EmbeddedFarm::StartServer(const fs::path& data) {
  std::array<int, 2> ends;
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return ErrnoStatus("pipe");
  const UniqueFd ready(ends[0]);
  {
    const UniqueFd theirs(ends[1]);
    ASSIGN_OR_RETURN(
        server_,
        StartSibling("eyebake-server",
                     {"--embedded", "--data=" + data.native(), "--listen",
                      address_, "--http", "off", "--store-size", kStoreSize},
                     {.descriptors = {{STDOUT_FILENO, theirs.get()},
                                      {kServersLockFd, folder_.get()}}}));
  }
  children[1] = server_->pid();
  // It prints a line once it listens, and says itself why if it cannot.
  char first = 0;
  if (TEMP_FAILURE_RETRY(read(ready.get(), &first, 1)) == 1)
    return absl::OkStatus();
  return FailedPrecondition("eyebake-server did not start");
}

}  // namespace eyebake
