// `eyebake rank`: who matters most at one moment of a battle, and why.

#ifndef EYEBAKE_CLIENT_REEL_RANK_H_
#define EYEBAKE_CLIENT_REEL_RANK_H_

#include <filesystem>
#include <iostream>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "client/console/console.h"
#include "client/director/director.h"
#include "client/reel/log/rows.h"

namespace eyebake {

// Reads --weight, for `reel` too: the default weights, changed by each
// FEATURE=NUMBER of `settings`. One text may hold several, parted by commas.
absl::StatusOr<Features> ParseWeights(std::span<const std::string> settings);

struct RankOptions {
  std::filesystem::path battle;
  LogOptions log;
  // In seconds of the battle's own time.
  double at = 0;
  // Each is FEATURE=NUMBER, such as "targets=2".
  std::vector<std::string> weights;
  bool json = false;
};

// Prints the ranking to `out`, and errors to `err`.
ExitCode RunRank(const RankOptions& options, std::ostream& out = std::cout,
                 std::ostream& err = std::cerr);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_RANK_H_
