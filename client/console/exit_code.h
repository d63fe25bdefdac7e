#ifndef EYEBAKE_CLIENT_CONSOLE_EXIT_CODE_H_
#define EYEBAKE_CLIENT_CONSOLE_EXIT_CODE_H_

#include "absl/status/status.h"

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

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_CONSOLE_EXIT_CODE_H_
