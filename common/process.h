// Child processes.

#ifndef EYEBAKE_COMMON_PROCESS_H_
#define EYEBAKE_COMMON_PROCESS_H_

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

struct SpawnOptions {
  // Each pair is {the child's descriptor, ours that it becomes}.
  std::vector<std::pair<int, int>> descriptors;
  // It is killed when the thread that started it ends, however that happens.
  bool dies_with_us = false;
  // In a process group of its own, a terminal's Ctrl-C does not reach it.
  bool own_group = false;
};

// A child that is killed and reaped with this object, if it has not ended.
class Process {
 public:
  // No shell is involved, and `program` is not looked up in PATH. arguments[0]
  // is the name that the child sees as its own.
  static absl::StatusOr<Process> Spawn(const std::filesystem::path& program,
                                       std::vector<std::string> arguments,
                                       const SpawnOptions& options = {});

  Process(Process&& other) noexcept
      : pid_(std::exchange(other.pid_, 0)), status_(other.status_) {}
  Process& operator=(Process other) noexcept {
    std::swap(pid_, other.pid_);
    std::swap(status_, other.status_);
    return *this;
  }
  ~Process();

  pid_t pid() const { return pid_; }
  void Signal(int signal) const;
  bool HasEnded();
  // Its exit status, or 128 plus the signal that ended it.
  int Wait();

 private:
  explicit Process(pid_t pid) : pid_(pid) {}
  void Reap(int flags);

  pid_t pid_;
  std::optional<int> status_;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_PROCESS_H_
