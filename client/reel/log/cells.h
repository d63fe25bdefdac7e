// Walks the rows of a battle log, in either of its formats.

#ifndef EYEBAKE_CLIENT_REEL_LOG_CELLS_H_
#define EYEBAKE_CLIENT_REEL_LOG_CELLS_H_

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

class LogCells {
 public:
  enum Column {
    // Every log has these five.
    kTime,
    kId,
    kType,
    kX,
    kY,
    kZ,
    kPlayer,
    kHeading,
    kSize,
    kHealth,
    kMaxHealth,
    kPower,
    kTarget,
    kAction,
    kSelected,
    kObjective,
    kVisible,
    kColumns
  };
  static constexpr std::array<std::string_view, kColumns> kNames = {
      "time",   "id",      "type",     "x",         "y",          "z",
      "player", "heading", "size",     "health",    "max_health", "power",
      "target", "action",  "selected", "objective", "visible"};

  // `text` must outlive the result. All errors start with "line N: ".
  static absl::StatusOr<std::unique_ptr<LogCells>> Open(std::string_view text);

  virtual ~LogCells() = default;

  // Moves to the next row; false at the end.
  virtual absl::StatusOr<bool> Next() = 0;
  virtual int line() const = 0;
  // Empty if the row has no such cell.
  virtual std::string_view Text(Column column) const = 0;
  // Of a cell that is not empty.
  virtual absl::StatusOr<double> Number(Column column) = 0;
  // The columns met so far that are none of the above.
  virtual std::vector<std::string> Others() const = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_LOG_CELLS_H_
