// Keeps a unit's folder true to its unit.json from one bake to the next.

#ifndef EYEBAKE_CLIENT_FETCH_UNIT_FOLDER_H_
#define EYEBAKE_CLIENT_FETCH_UNIT_FOLDER_H_

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

// Installs `json` as the folder's unit.json, and returns its warnings. `files`
// are those that came with it, relative to the folder. What it says of outputs
// that this bake did not make is carried over, and the files of poses, layers
// and pages that are gone are removed.
absl::StatusOr<std::vector<std::string>> UpdateUnitFolder(
    const std::filesystem::path& folder, const std::string& json,
    const std::set<std::string>& files);

// The names, in order, of the units in `out` that a report can show.
std::vector<std::string> ReportableUnits(const std::filesystem::path& out);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_UNIT_FOLDER_H_
