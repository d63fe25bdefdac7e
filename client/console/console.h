// What the commands print, and exit with.

#ifndef EYEBAKE_CLIENT_CONSOLE_CONSOLE_H_
#define EYEBAKE_CLIENT_CONSOLE_CONSOLE_H_

#include <ostream>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "client/roster/problems.h"

namespace eyebake {

enum class ExitCode {
  kDone = 0,
  kJobsFailed = 1,
  kBadInput = 2,
  kFarmUnavailable = 3,
};

// For an error that came of using the farm.
inline ExitCode ExitCodeFor(const absl::Status& error) {
  switch (error.code()) {
    case absl::StatusCode::kAborted:
      return ExitCode::kJobsFailed;
    case absl::StatusCode::kInvalidArgument:
    case absl::StatusCode::kNotFound:
      return ExitCode::kBadInput;
    default:
      return ExitCode::kFarmUnavailable;
  }
}

// Lists the problems on stderr, in order. kBadInput if there are any.
ExitCode ReportProblems(Problems problems);

void PrintWarnings(std::span<const std::string> warnings, std::ostream& err);

// Prints the error, if it is one. Unavailable blames the farm, Aborted the
// jobs, and any other code the input.
ExitCode Conclude(const absl::Status& status, std::ostream& err);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_CONSOLE_CONSOLE_H_
