// Copies a batch's files into OUT.

#ifndef EYEBAKE_CLIENT_FETCH_OUT_FOLDER_H_
#define EYEBAKE_CLIENT_FETCH_OUT_FOLDER_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/farm/farm_client.h"

namespace eyebake {

struct Fetched {
  int files = 0;
  std::vector<std::string> units;
  // "UNIT: text".
  std::vector<std::string> warnings;
  // Empty if the batch has no report.
  std::filesystem::path report;
};

// Downloads only the files that differ, each whole or not at all, and writes
// the report. Of the rest of `out` it removes only what an earlier unit.json
// names and the new one drops. DataLoss if the farm has lost a file, once the
// others are in place.
absl::StatusOr<Fetched> FetchInto(const std::filesystem::path& out,
                                  const Manifest& manifest, FarmClient& farm);

// Downloads each file into memory, in order. DataLoss if one is lost.
absl::Status FetchEach(
    std::span<const BlobRef> blobs, FarmClient& farm,
    const std::function<absl::Status(size_t index, std::string bytes)>& take);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_OUT_FOLDER_H_
