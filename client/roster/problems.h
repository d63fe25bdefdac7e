// Collects every fault of the input, so that one run reports them all.

#ifndef EYEBAKE_CLIENT_ROSTER_PROBLEMS_H_
#define EYEBAKE_CLIENT_ROSTER_PROBLEMS_H_

#include <string>
#include <vector>

#include "absl/status/status.h"

namespace eyebake {

struct Problem {
  std::string file;
  // From 1; 0 when the fault is in no one line.
  int line = 0;
  // What was found, and what to do.
  std::string message;
  // The unit that it is of, if any.
  std::string unit;

  // "file:line: message".
  std::string ToString() const;

  friend bool operator==(const Problem&, const Problem&) = default;
};

using Problems = std::vector<Problem>;

// Takes the line from a message that starts with "line N: ".
Problem ProblemIn(std::string file, const absl::Status& status);

// Orders by file and line, and drops repeats.
void SortProblems(Problems& problems);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_ROSTER_PROBLEMS_H_
