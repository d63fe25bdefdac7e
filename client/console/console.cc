#include "client/console/console.h"

#include <iostream>

#include "common/names.h"
#include "common/status.h"

namespace eyebake {

ExitCode ReportProblems(Problems problems) {
  SortProblems(problems);
  for (const Problem& problem : problems) {
    std::cerr << problem.ToString() << '\n';
  }
  return problems.empty() ? ExitCode::kDone : ExitCode::kBadInput;
}

void PrintWarnings(std::span<const std::string> warnings, std::ostream& err) {
  for (const std::string& warning : warnings) {
    err << "warning: " << Printable(warning) << '\n';
  }
}

ExitCode Conclude(const absl::Status& status, std::ostream& err) {
  if (status.ok()) return ExitCode::kDone;
  err << "error: " << Printable(Message(status)) << '\n';
  switch (status.code()) {
    case absl::StatusCode::kUnavailable:
      return ExitCode::kFarmUnavailable;
    case absl::StatusCode::kAborted:
      return ExitCode::kJobsFailed;
    default:
      return ExitCode::kBadInput;
  }
}

}  // namespace eyebake
