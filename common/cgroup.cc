#include "common/cgroup.h"

#include <sched.h>

#include <algorithm>
#include <cstdint>
#include <sstream>
#include <string>

#include "absl/strings/str_split.h"
#include "common/files.h"

namespace eyebake {
namespace {

namespace fs = std::filesystem;

std::string Text(const fs::path& file) { return ReadFile(file).value_or(""); }

}  // namespace

std::vector<Cgroup> EnclosingCgroups(const fs::path& root,
                                     std::string_view controller) {
  std::vector<Cgroup> groups;
  std::istringstream lines(Text(root / "proc/self/cgroup"));
  for (std::string line; std::getline(lines, line);) {
    // hierarchy:controllers:path, with no controllers in v2.
    const std::vector<std::string> fields =
        absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const int version = fields[1].empty() ? 2 : 1;
    const std::vector<std::string> controllers = absl::StrSplit(fields[1], ',');
    if (version == 1 && std::ranges::count(controllers, controller) == 0)
      continue;
    // A v1 mount has all its controllers' names, or a link by each.
    fs::path mount = root / "sys/fs/cgroup" / fields[1];
    if (std::error_code ignored; !fs::exists(mount, ignored))
      mount.replace_filename(controller);
    for (fs::path group = fs::path(fields[2]).relative_path();;
         group = group.parent_path()) {
      groups.push_back({mount / group, version});
      if (group.empty()) break;
    }
  }
  return groups;
}

int UsableCores(const fs::path& root) {
  cpu_set_t allowed;
  int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                      ? CPU_COUNT(&allowed)
                      : 1;
  for (const auto& [folder, version] : EnclosingCgroups(root, "cpu")) {
    // No quota reads as "max" in v2, and as -1 in v1.
    std::istringstream words(version == 2
                                 ? Text(folder / "cpu.max")
                                 : Text(folder / "cpu.cfs_quota_us") + " " +
                                       Text(folder / "cpu.cfs_period_us"));
    int64_t quota = 0;
    int64_t period = 0;
    if (words >> quota >> period && quota > 0 && period > 0) {
      cores = std::min(cores, (quota - 1) / period + 1);
    }
  }
  return static_cast<int>(cores);
}

}  // namespace eyebake
