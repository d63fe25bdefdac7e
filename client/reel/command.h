// What `rank` and `reel` have in common.

#ifndef EYEBAKE_CLIENT_REEL_COMMAND_H_
#define EYEBAKE_CLIENT_REEL_COMMAND_H_

#include <ostream>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "client/commands/exit_code.h"
#include "client/director/director.h"

namespace eyebake {

// The default weights, changed by each FEATURE=NUMBER of `settings`. One text
// may hold several, parted by commas.
absl::StatusOr<Features> ParseWeights(std::span<const std::string> settings);

void PrintWarnings(std::span<const std::string> warnings, std::ostream& err);

// Prints the error, if it is one. Unavailable blames the farm, Aborted the
// jobs, and any other code the input.
ExitCode Conclude(const absl::Status& status, std::ostream& err);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_COMMAND_H_
