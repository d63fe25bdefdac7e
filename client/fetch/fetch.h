// Copies a batch's files into OUT.

#ifndef EYEBAKE_CLIENT_FETCH_FETCH_H_
#define EYEBAKE_CLIENT_FETCH_FETCH_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/farm/farm_client.h"

namespace eyebake {

struct Fetched {
  int files = 0;
  // Those that are now as the batch made them.
  std::vector<std::string> units;
  // Each is "UNIT: text".
  std::vector<std::string> warnings;
  std::vector<std::string> notes;
  // Why a file was left alone.
  std::vector<std::string> objections;
  // Empty unless the batch's report was written.
  std::filesystem::path report;
};

// Downloads only the files that differ, updates each folder whole or not at
// all, and writes the report. DataLoss if the farm has lost a file, once the
// other folders are in place.
absl::StatusOr<Fetched> FetchInto(const std::filesystem::path& root, bool force,
                                  const Manifest& manifest, FarmClient& farm);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_FETCH_H_
