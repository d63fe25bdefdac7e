// Copies a batch's files into OUT.

#ifndef EYEBAKE_CLIENT_FETCH_FETCH_H_
#define EYEBAKE_CLIENT_FETCH_FETCH_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/farm/farm_client.h"
#include "client/fetch/failures.h"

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

struct FetchRequest {
  std::string batch;
  std::filesystem::path root;
  bool force = false;
  // If a job has failed, write the report even if no unit comes with one.
  bool report = false;
  // A bake of more outputs follows, so the files that it will replace stay.
  bool preview = false;
};

// Downloads only the files that differ, updates each folder whole or not at
// all, and writes the report. DataLoss if the farm has lost a file, once the
// other folders are in place.
absl::StatusOr<Fetched> FetchInto(const FetchRequest& request,
                                  const Manifest& manifest, FarmClient& farm);

// Has the report in `root`, if there is one, say why the roster's last bake did
// not begin, until one of its batches is fetched there.
absl::Status ReportRefusal(const std::filesystem::path& root,
                           const std::filesystem::path& roster,
                           std::vector<Refusal> refusals);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_FETCH_H_
