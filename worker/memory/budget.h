// How much memory this worker's jobs may use.

#ifndef EYEBAKE_WORKER_MEMORY_BUDGET_H_
#define EYEBAKE_WORKER_MEMORY_BUDGET_H_

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace eyebake {

// Where the limits are read. Tests point these at fixtures.
struct MemorySources {
  std::filesystem::path root = "/";
  std::function<const char*(const char*)> environment;
  // --memory.
  std::optional<int64_t> cap_bytes;
};

// The least of the cap, Slurm's grant, and what is really free by MemAvailable
// and by every enclosing cgroup, v1 or v2. What the jobs hold already,
// `jobs_bytes`, counts as free. It follows other programs' use, so ask often.
int64_t MemoryBudget(const MemorySources& sources, int64_t jobs_bytes);

struct ProcessMemory {
  int64_t resident_bytes = 0;
  // What RLIMIT_DATA counts, and the main stack.
  int64_t data_bytes = 0;
};

// Zeros if the process is gone.
ProcessMemory MeasureProcess(pid_t pid);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MEMORY_BUDGET_H_
