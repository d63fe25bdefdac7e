#include "worker/memory/budget.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <string>

#include "absl/strings/numbers.h"
#include "common/byte_size.h"
#include "common/cgroup.h"
#include "common/files.h"
#include "common/status.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

constexpr int64_t kUnlimited = int64_t{1} << 50;
// The worker itself, with its fork servers, lives in Slurm's grant too.
constexpr int64_t kWorkerBytes = 96 * kMebibyte;

struct CgroupFiles {
  // Past memory.high a group is not killed, but slowed to a crawl.
  std::array<const char*, 2> limits;
  const char* usage;
  // The entry of memory.stat for cache that the kernel drops when it must.
  const char* reclaimable;
};

constexpr CgroupFiles kV1 = {
    {"memory.limit_in_bytes", "memory.memsw.limit_in_bytes"},
    "memory.usage_in_bytes",
    "total_inactive_file"};
constexpr CgroupFiles kV2 = {
    {"memory.max", "memory.high"}, "memory.current", "inactive_file"};

std::string Text(const fs::path& file) { return ReadFile(file).value_or(""); }

std::optional<int64_t> Number(const std::string& text) {
  int64_t value = 0;
  if (!absl::SimpleAtoi(text, &value) || value < 0) return std::nullopt;
  return std::min(value, kUnlimited);
}

// The number after the word `key`.
std::optional<int64_t> Entry(const std::string& text, std::string_view key) {
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word == key && words >> word) return Number(word);
  }
  return std::nullopt;
}

int64_t FreeInCgroups(const fs::path& root) {
  int64_t free = kUnlimited;
  for (const auto& [folder, version] : EnclosingCgroups(root, "memory")) {
    const CgroupFiles& files = version == 1 ? kV1 : kV2;
    for (const char* name : files.limits) {
      const int64_t limit = Number(Text(folder / name)).value_or(kUnlimited);
      if (limit == kUnlimited) continue;
      const int64_t used =
          Number(Text(folder / files.usage)).value_or(0) -
          Entry(Text(folder / "memory.stat"), files.reclaimable).value_or(0);
      free = std::min(free, limit - used);
    }
  }
  return free;
}

int64_t SlurmGrant(const MemorySources& sources) {
  const auto variable = [&](const char* name) {
    const char* value = sources.environment(name);
    return Number(value != nullptr ? value : "").value_or(0);
  };
  constexpr int64_t kMaxMebibytes = kUnlimited / kMebibyte;
  double mebibytes = variable("SLURM_MEM_PER_NODE");
  if (mebibytes == 0) {
    mebibytes = static_cast<double>(variable("SLURM_MEM_PER_CPU")) *
                std::max<int64_t>(variable("SLURM_CPUS_ON_NODE"), 1);
  }
  // Slurm's 0 means the whole node.
  if (mebibytes == 0 || mebibytes > kMaxMebibytes) return kUnlimited;
  return static_cast<int64_t>(mebibytes) * kMebibyte - kWorkerBytes;
}

}  // namespace

int64_t MemoryBudget(const MemorySources& sources, int64_t jobs_bytes) {
  const int64_t available_kib =
      Entry(Text(sources.root / "proc/meminfo"), "MemAvailable:")
          .value_or(kUnlimited / 1024);
  const int64_t free =
      std::min(available_kib * 1024, FreeInCgroups(sources.root));
  // A tenth is left for whoever else is using the machine.
  const int64_t share = (free + jobs_bytes) / 10 * 9;
  return std::max<int64_t>(0,
                           std::min({share, SlurmGrant(sources),
                                     sources.cap_bytes.value_or(kUnlimited)}));
}

ProcessMemory MeasureProcess(pid_t pid) {
  std::istringstream pages(Text(fmt::format("/proc/{}/statm", pid)));
  int64_t skipped = 0;
  int64_t resident = 0;
  int64_t data = 0;
  pages >> skipped >> resident >> skipped >> skipped >> skipped >> data;
  return {resident * getpagesize(), data * getpagesize()};
}

}  // namespace eyebake
