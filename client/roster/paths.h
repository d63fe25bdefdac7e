// Finds files by paths that were written on any system.

#ifndef EYEBAKE_CLIENT_ROSTER_PATHS_H_
#define EYEBAKE_CLIENT_ROSTER_PATHS_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace eyebake {

// `path` below `folder`, with either kind of slash. A part that is not there as
// written is looked for in any letter case. The result need not exist.
std::filesystem::path FindPath(const std::filesystem::path& folder,
                               std::string_view path);

// These never throw.
bool IsFile(const std::filesystem::path& path);
bool IsFolder(const std::filesystem::path& path);

// In order; empty if the folder cannot be read.
std::vector<std::string> NamesIn(const std::filesystem::path& folder);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_PATHS_H_
