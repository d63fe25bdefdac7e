// Why units in OUT are missing, incomplete, or older than their last bake. It
// is kept with OUT's records, so that the report says so until they are mended.

#ifndef EYEBAKE_CLIENT_FETCH_FAILURES_H_
#define EYEBAKE_CLIENT_FETCH_FAILURES_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "client/farm/farm_client.h"
#include "client/out/out_folder.h"

namespace eyebake {

struct UnitFailure {
  struct Reason {
    // The first job that gave it; empty if no job did.
    std::string job;
    std::string error;
    // How many jobs gave it.
    int count = 1;
  };

  std::vector<Reason> reasons;
  // The unit's folder holds an earlier bake, or none.
  bool stale = false;
  // The PathKey of its roster.
  uint64_t roster = 0;
};

// Why a bake did not begin.
struct Refusal {
  // Empty if the fault is no one unit's.
  std::string unit;
  std::string error;
};

struct Failures {
  std::map<std::string, UnitFailure> units;
  // Of each roster's last bake, by the roster's PathKey.
  std::map<uint64_t, std::vector<Refusal>> refusals;
};

// None if the record is missing or damaged.
Failures ReadFailures(const OutFolder& out);
absl::Status WriteFailures(const Failures& failures, const OutFolder& out);

// By folder. Jobs that only lacked another's result count where there is no
// better reason.
absl::StatusOr<std::map<std::string, UnitFailure>> AskForFailures(
    FarmClient& farm, const std::string& batch);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_FETCH_FAILURES_H_
