#include "client/roster/problems.h"

#include <algorithm>
#include <charconv>
#include <tuple>

#include "common/names.h"
#include "common/status.h"

namespace eyebake {

std::string Problem::ToString() const {
  if (file.empty()) return Printable(message);
  if (line == 0) return Printable(fmt::format("{}: {}", file, message));
  return Printable(fmt::format("{}:{}: {}", file, line, message));
}

Problem ProblemIn(std::string file, const absl::Status& status) {
  constexpr std::string_view kLine = "line ";
  Problem problem{std::move(file), 0, Message(status)};
  std::string& message = problem.message;
  if (message.starts_with(problem.file + ": ")) {
    message.erase(0, problem.file.size() + 2);
  }
  const size_t colon = message.find(": ");
  if (message.starts_with(kLine) && colon != std::string::npos) {
    std::from_chars(&message[kLine.size()], &message[colon], problem.line);
    message.erase(0, colon + 2);
  }
  return problem;
}

void SortProblems(Problems& problems) {
  std::ranges::sort(problems, {}, [](const Problem& problem) {
    return std::tie(problem.file, problem.line, problem.message);
  });
  // A fault in a file that several units share is told once.
  const auto repeats = std::ranges::unique(problems, {}, &Problem::ToString);
  problems.erase(repeats.begin(), repeats.end());
}

}  // namespace eyebake
