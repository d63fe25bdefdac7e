// The rows of a battle log, as they stand in the file.

#ifndef EYEBAKE_CLIENT_REEL_LOG_ROWS_H_
#define EYEBAKE_CLIENT_REEL_LOG_ROWS_H_

#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/geometry.h"

namespace eyebake {

struct LogOptions {
  // The log's y runs down the screen, to the south. Headings are not affected.
  bool y_down = false;
  // Art pixels per unit of the log's x, y, z and size.
  double scale = 1;
  // The log's time is in ticks, so many to a second.
  double ticks_per_second = 1;
};

inline constexpr int kMaxLogRows = 20'000'000;
inline constexpr int kMaxLogUnits = 100'000;

// Numbers the distinct names of a column as they come. The empty name is 0.
class NameTable {
 public:
  NameTable() { Add(""); }

  int Add(std::string_view name);
  const std::vector<std::string>& names() const { return names_; }

 private:
  std::map<std::string, int, std::less<>> numbers_;
  std::vector<std::string> names_;
};

// In seconds and world space. A number that the row does not give is NaN.
struct LogRow {
  static constexpr float kAbsent = std::numeric_limits<float>::quiet_NaN();

  double time = 0;
  glm::dvec3 position{0};
  float heading = kAbsent;
  float size = kAbsent;
  float health = kAbsent;
  float max_health = kAbsent;
  float power = kAbsent;
  int line = 0;
  // Into the name tables; `target` is among the ids.
  int id = 0;
  int target = 0;
  int type = 0;
  int player = 0;
  int action = 0;
  bool selected = false;
  bool objective = false;
  bool visible = true;
};

struct LogRows {
  std::vector<LogRow> rows;
  NameTable ids;
  NameTable types;
  NameTable players;
  NameTable actions;
  std::vector<std::string> warnings;
};

// Reads CSV, or JSON Lines if it starts with a brace. `text` is as DecodeText
// gives it. Errors start with "line N: ".
absl::StatusOr<LogRows> ParseLogRows(std::string_view text,
                                     const LogOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_LOG_ROWS_H_
