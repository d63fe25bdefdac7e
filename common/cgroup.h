// The limits that Linux's control groups put on this process.

#ifndef EYEBAKE_COMMON_CGROUP_H_
#define EYEBAKE_COMMON_CGROUP_H_

#include <filesystem>
#include <string_view>
#include <vector>

namespace eyebake {

struct Cgroup {
  std::filesystem::path folder;
  int version = 2;
};

// This process's group for a controller such as "memory", and its ancestors,
// whose limits bind it too. In a container some of the folders may not exist.
// Tests point `root` at a fixture.
std::vector<Cgroup> EnclosingCgroups(const std::filesystem::path& root,
                                     std::string_view controller);

// How many cores this process can keep busy, by its affinity and its quota.
int UsableCores(const std::filesystem::path& root = "/");

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_CGROUP_H_
