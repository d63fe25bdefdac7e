#include "common/process.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "common/status.h"

namespace eyebake {
namespace {

constexpr int kCannotRun = 127;

// Other threads may hold locks at the fork, so this only makes system calls.
[[noreturn]] void Become(const char* program, char* const* argv,
                         SpawnOptions& options, pid_t parent) {
  if (options.dies_with_us) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(kCannotRun);
  }
  if (options.own_group) setpgid(0, 0);
  // Moved aside first, in case one's target is another's source.
  constexpr int kAside = 64;
  for (auto& [theirs, ours] : options.descriptors) {
    ours = fcntl(ours, F_DUPFD_CLOEXEC, kAside);
  }
  for (const auto& [theirs, ours] : options.descriptors) dup2(ours, theirs);
  execv(program, argv);
  _exit(kCannotRun);
}

}  // namespace

absl::StatusOr<Process> Process::Spawn(const std::filesystem::path& program,
                                       std::vector<std::string> arguments,
                                       const SpawnOptions& options) {
  if (access(program.c_str(), X_OK) != 0) {
    return ErrnoStatus("cannot run " + program.native());
  }
  std::vector<char*> argv;
  argv.reserve(arguments.size() + 1);
  for (std::string& argument : arguments) argv.push_back(argument.data());
  argv.push_back(nullptr);
  SpawnOptions childs_options = options;
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid < 0) return ErrnoStatus("cannot start " + program.native());
  if (pid == 0) Become(program.c_str(), argv.data(), childs_options, parent);
  return Process(pid);
}

Process::~Process() {
  Signal(SIGKILL);
  Reap(0);
}

void Process::Signal(int signal) const {
  if (pid_ > 0 && !status_) kill(pid_, signal);
}

bool Process::HasEnded() {
  Reap(WNOHANG);
  return status_.has_value();
}

int Process::Wait() {
  Reap(0);
  return status_.value_or(kCannotRun);
}

void Process::Reap(int flags) {
  if (pid_ <= 0 || status_) return;
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(pid_, &status, flags)) == 0) return;
  status_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace eyebake
