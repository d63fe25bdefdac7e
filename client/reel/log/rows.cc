#include "client/reel/log/rows.h"

#include <algorithm>
#include <bitset>
#include <cmath>

#include "client/reel/log/cells.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

using Column = LogCells::Column;

// Past these, floats no longer hold a length to a pixel, nor doubles a time to
// a microsecond.
constexpr double kMaxLength = 1e7;
constexpr double kMaxSeconds = 4e9;
constexpr double kMaxAmount = 1e15;
constexpr size_t kMaxNameBytes = 256;

bool IsOneOf(std::string_view cell,
             std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, Lowercase(cell)) > 0;
}

// How data tools write a missing value.
bool IsBlank(std::string_view cell) {
  return cell.empty() || cell == "-" ||
         (cell.size() <= 4 &&
          IsOneOf(cell, {"nan", "na", "n/a", "#n/a", "null", "none", "nil"}));
}

// A column of ids that has blanks comes out of a data frame as 178.0.
std::string_view WithoutZeroFraction(std::string_view cell) {
  const size_t point = cell.find_first_not_of("-0123456789");
  const bool whole = point != std::string_view::npos && point > 0 &&
                     (cell[point] == '.' || cell[point] == ',') &&
                     cell.find_first_not_of('0', point + 1) == cell.npos;
  return whole ? cell.substr(0, point) : cell;
}

// Reads the cells of one row, and keeps the first fault.
class RowReader {
 public:
  explicit RowReader(LogCells& cells) : cells_(cells) {}

  const absl::Status& status() const { return status_; }

  double Number(Column column, double scale, double limit) {
    if (Lacks(column)) return LogRow::kAbsent;
    const absl::StatusOr<double> number = cells_.Number(column);
    status_.Update(number.status());
    const double value = number.value_or(0) * scale;
    if (std::abs(value) <= limit) return value;
    Fail(column,
         fmt::format("it may be {:g} at most", limit / std::abs(scale)));
    return 0;
  }

  float Amount(Column column) {
    return static_cast<float>(Number(column, 1, kMaxAmount));
  }

  int Name(Column column, NameTable& table) {
    if (Lacks(column)) return 0;
    const std::string_view name = WithoutZeroFraction(cells_.Text(column));
    if (name.size() > kMaxNameBytes) {
      Fail(column, fmt::format("it may have {} bytes at most", kMaxNameBytes));
    }
    return table.Add(name);
  }

  bool Flag(Column column, bool otherwise) {
    if (Lacks(column)) return otherwise;
    const std::string_view cell = WithoutZeroFraction(cells_.Text(column));
    if (IsOneOf(cell, {"1", "true", "yes", "y", "t"})) return true;
    if (!IsOneOf(cell, {"0", "false", "no", "n", "f"})) {
      Fail(column, "write 1 or 0");
    }
    return false;
  }

  void Fail(Column column, std::string_view advice) {
    const std::string_view cell = cells_.Text(column);
    status_.Update(InvalidArgument(
        "line {}: \"{}\" is {}; {}", cells_.line(), LogCells::kNames[column],
        cell.empty() ? "missing" : Quoted(cell), advice));
  }

 private:
  bool Lacks(Column column) {
    const std::string_view cell = cells_.Text(column);
    if (column >= LogCells::kZ) return IsBlank(cell);
    if (cell.empty()) Fail(column, "every row needs time, id, type, x and y");
    return cell.empty();
  }

  LogCells& cells_;
  absl::Status status_;
};

absl::Status AddRow(LogCells& cells, const LogOptions& options, LogRows& log) {
  using enum LogCells::Column;
  RowReader read(cells);
  const double scale = options.scale;
  const double time =
      read.Number(kTime, 1 / options.ticks_per_second, kMaxSeconds);
  const int id = read.Name(kId, log.ids);
  const bool visible = read.Flag(kVisible, true);
  RETURN_IF_ERROR(read.status());
  LogRow row{
      .time = time,
      .position = {read.Number(kX, scale, kMaxLength),
                   read.Number(kY, options.y_down ? -scale : scale, kMaxLength),
                   read.Number(kZ, scale, kMaxLength)},
      .heading = read.Amount(kHeading),
      .size = static_cast<float>(read.Number(kSize, scale, kMaxLength)),
      .health = read.Amount(kHealth),
      .max_health = read.Amount(kMaxHealth),
      .power = read.Amount(kPower),
      .line = cells.line(),
      .id = id,
      .target = read.Name(kTarget, log.ids),
      .type = read.Name(kType, log.types),
      .player = read.Name(kPlayer, log.players),
      .action = read.Name(kAction, log.actions),
      .selected = read.Flag(kSelected, false),
      .objective = read.Flag(kObjective, false),
      .visible = visible};
  if (row.size < 0) read.Fail(kSize, "a radius cannot be negative");
  if (!read.status().ok()) {
    // What a game says of a hidden unit need not even be a number.
    if (visible) return read.status();
    row = {.time = time, .line = row.line, .id = id, .visible = false};
  }
  log.rows.push_back(row);
  if (log.rows.size() > kMaxLogRows || log.ids.names().size() > kMaxLogUnits) {
    return InvalidArgument(
        "line {}: a log may have {} rows and {} ids at most; split it",
        row.line, kMaxLogRows, kMaxLogUnits);
  }
  return absl::OkStatus();
}

using ColumnSet = std::bitset<LogCells::kColumns>;

// The optional column that one of another name may be meant as.
std::optional<Column> MeantColumn(std::string_view other) {
  using enum LogCells::Column;
  constexpr std::pair<std::string_view, Column> kSynonyms[] = {
      {"hp", kHealth},       {"hitpoints", kHealth}, {"maxhp", kMaxHealth},
      {"team", kPlayer},     {"owner", kPlayer},     {"playerid", kPlayer},
      {"angle", kHeading},   {"facing", kHeading},   {"direction", kHeading},
      {"radius", kSize},     {"damage", kPower},     {"targetid", kTarget},
      {"animation", kAction}};
  for (const auto& [synonym, column] : kSynonyms) {
    if (FoldedName(other) == synonym) return column;
  }
  const std::vector<std::string> names(LogCells::kNames.begin() + kPlayer,
                                       LogCells::kNames.end());
  const std::optional<std::string> near = NearestName(other, names);
  if (!near) return std::nullopt;
  return static_cast<Column>(kPlayer +
                             (std::ranges::find(names, *near) - names.begin()));
}

// Other columns are ignored, but one may stand for a column that is lacking.
void WarnOfSlips(const LogCells& cells, ColumnSet given,
                 std::vector<std::string>& warnings) {
  for (const std::string& other : cells.Others()) {
    const std::optional<Column> meant = MeantColumn(other);
    if (!meant || given[*meant]) continue;
    warnings.push_back(
        fmt::format("the column {} is ignored; did you mean \"{}\"?",
                    Quoted(other), LogCells::kNames[*meant]));
  }
}

void WarnOfRadians(LogRows& log) {
  constexpr float kFullTurn = 6.3f;
  float largest = 0;
  for (const LogRow& row : log.rows) {
    if (row.visible) largest = std::fmax(largest, std::abs(row.heading));
  }
  if (largest == 0 || largest > kFullTurn) return;
  log.warnings.push_back(fmt::format(
      "no \"heading\" is over {:g}, so all units face north; write degrees "
      "clockwise from north, not radians",
      largest));
}

}  // namespace

int NameTable::Add(std::string_view name) {
  if (const auto found = numbers_.find(name); found != numbers_.end()) {
    return found->second;
  }
  const auto number = static_cast<int>(names_.size());
  numbers_.emplace(names_.emplace_back(name), number);
  return number;
}

absl::StatusOr<LogRows> ParseLogRows(std::string_view text,
                                     const LogOptions& options) {
  ASSIGN_OR_RETURN(const std::unique_ptr<LogCells> cells, LogCells::Open(text));
  LogRows log;
  ColumnSet given;
  while (true) {
    ASSIGN_OR_RETURN(const bool more, cells->Next());
    if (!more) break;
    RETURN_IF_ERROR(AddRow(*cells, options, log));
    for (int column = 0; column < LogCells::kColumns; ++column) {
      given[column] =
          given[column] || !cells->Text(static_cast<Column>(column)).empty();
    }
  }
  WarnOfSlips(*cells, given, log.warnings);
  WarnOfRadians(log);
  return log;
}

}  // namespace eyebake
