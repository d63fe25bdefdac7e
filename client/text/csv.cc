#include "client/text/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <climits>

#include "client/text/suggest.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr int kMaxTitleRows = 100;
constexpr size_t kMaxColumns = 1024;

template <typename Names>
std::optional<int> IndexOf(const Names& names, std::string_view name) {
  const auto found = std::ranges::find(names, FoldedName(name), FoldedName);
  if (found == names.end()) return std::nullopt;
  return static_cast<int>(found - names.begin());
}

// The row that came nearest to being the header.
struct NearMiss {
  int line = 1;
  std::vector<std::string> cells;
  std::vector<std::string> missing;
};

}  // namespace

absl::StatusOr<CsvReader> CsvReader::Open(
    std::string_view text, const std::vector<std::string>& required) {
  NearMiss nearest{.missing = required};
  // What kept the search from reaching the end of the text.
  absl::Status cut_short;
  for (const char separator : {',', ';', '\t'}) {
    CsvReader csv(text, separator);
    if (CsvReader probe = csv;
        probe.Next() && probe.RowHoldsNumbersAlone(required.size())) {
      csv.header_ = required;
      return csv;
    }
    for (int row = 0; csv.ReadRow(); ++row) {
      if (row > kMaxTitleRows) {
        cut_short.Update(InvalidArgument(
            "line {}: no header has come, and the limit is {} rows above it; "
            "start with the row {}",
            csv.line_, kMaxTitleRows, fmt::join(required, ",")));
        break;
      }
      std::vector<std::string> missing = required;
      std::erase_if(missing, [&](const std::string& name) {
        return IndexOf(csv.cells_, name).has_value();
      });
      if (missing.empty()) {
        RETURN_IF_ERROR(csv.AdoptHeader());
        return csv;
      }
      if (missing.size() < nearest.missing.size()) {
        nearest = {csv.line_, {csv.cells_.begin(), csv.cells_.end()}, missing};
      }
    }
    if (!csv.status_.ok()) cut_short = csv.status_;
  }
  if (nearest.cells.empty()) {
    RETURN_IF_ERROR(cut_short);
    return InvalidArgument("line 1: there is no header; start with the row {}",
                           fmt::join(required, ","));
  }
  std::erase_if(nearest.cells, [&](const std::string& cell) {
    return IndexOf(required, cell).has_value();
  });
  const std::optional<std::string> near =
      NearestName(nearest.missing.front(), nearest.cells);
  return InvalidArgument(
      "line {}: the header has no column \"{}\"{}; it needs {}", nearest.line,
      fmt::join(nearest.missing, "\", \""),
      near ? fmt::format(" (it has {})", Quoted(*near)) : "",
      fmt::join(required, ", "));
}

std::optional<int> CsvReader::Column(std::string_view name) const {
  return IndexOf(header_, name);
}

bool CsvReader::Next() {
  do {
    if (!ReadRow()) return false;
  } while (SkipsRow());
  if (header_.empty() || cells_.size() <= header_.size()) return true;
  status_ = InvalidArgument(
      "line {}: the row has {} cells and the header {}; quote a cell that "
      "holds the separator, and write decimals with a point",
      line_, cells_.size(), header_.size());
  return false;
}

absl::StatusOr<double> CsvReader::Number(int column) {
  const std::string_view cell = Cell(column);
  if (const std::optional<double> value = ToNumber(cell)) {
    RETURN_IF_ERROR(NoteDecimalMark(cell));
    return *value;
  }
  return InvalidArgument("line {}: {} is {}; write a number such as 12.5",
                         line_, Quoted(header_[column]),
                         cell.empty() ? "empty" : Quoted(cell));
}

absl::StatusOr<int> CsvReader::Integer(int column) {
  const std::string_view cell = Cell(column);
  if (const auto value = WholeNumber(ToNumber(cell), INT_MIN, INT_MAX)) {
    RETURN_IF_ERROR(NoteDecimalMark(cell));
    return *value;
  }
  return InvalidArgument("line {}: {} is {}; write a whole number", line_,
                         Quoted(header_[column]),
                         cell.empty() ? "empty" : Quoted(cell));
}

// Leaves `cells_` without its trailing empty cells.
bool CsvReader::ReadRow() {
  cells_.clear();
  unquoted_.clear();
  if (rest_.empty() || !status_.ok()) return false;
  line_ = next_line_++;
  for (bool more = true; more && status_.ok();) {
    const std::string_view cell = ReadCell();
    if (cells_.size() < kMaxColumns) {
      cells_.push_back(cell);
    } else if (!cell.empty()) {
      status_ = InvalidArgument(
          "line {}: the row is past the limit of {} columns; leave out those "
          "that are not needed",
          line_, kMaxColumns);
    }
    more = rest_.starts_with(separator_);
    if (!rest_.empty()) rest_.remove_prefix(1);
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return status_.ok();
}

std::string_view CsvReader::ReadCell() {
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  const bool quoted = rest_.starts_with('"');
  const std::string_view inside = quoted ? ReadQuotedCell() : "";
  size_t end = 0;
  while (end < rest_.size() && rest_[end] != separator_ && rest_[end] != '\n') {
    ++end;
  }
  const std::string_view bare = Stripped(rest_.substr(0, end));
  rest_.remove_prefix(end);
  if (!quoted) return bare;
  if (bare.empty()) return Stripped(inside);
  return unquoted_.emplace_back(inside).append(bare);
}

std::string_view CsvReader::ReadQuotedCell() {
  size_t close = rest_.find('"', 1);
  while (close != std::string_view::npos &&
         rest_.substr(close).starts_with("\"\"")) {
    close = rest_.find('"', close + 2);
  }
  if (close == std::string_view::npos) {
    status_ = InvalidArgument("line {}: a quote is never closed", line_);
    return {};
  }
  const std::string_view inside = rest_.substr(1, close - 1);
  rest_.remove_prefix(close + 1);
  next_line_ += static_cast<int>(std::ranges::count(inside, '\n'));
  if (inside.find('"') == std::string_view::npos) return inside;
  std::string& cell = unquoted_.emplace_back();
  for (size_t i = 0; i < inside.size(); i += inside[i] == '"' ? 2 : 1) {
    cell += inside[i];
  }
  return cell;
}

bool CsvReader::SkipsRow() const {
  // With more cells behind it, #12 is an id.
  return cells_.empty() ||
         cells_[0].starts_with(cells_.size() == 1 ? "#" : "# ") ||
         std::ranges::equal(cells_, header_);
}

bool CsvReader::RowHoldsNumbersAlone(size_t count) const {
  return cells_.size() == count &&
         std::ranges::all_of(cells_, [&](std::string_view cell) {
           return ToNumber(cell).has_value();
         });
}

std::optional<double> CsvReader::ToNumber(std::string_view cell) const {
  const std::optional<double> value = ParseNumber(cell);
  if (value || separator_ == ',') return value;
  std::string with_point(cell);
  std::ranges::replace(with_point, ',', '.');
  return ParseNumber(with_point);
}

absl::Status CsvReader::NoteDecimalMark(std::string_view number) {
  if (separator_ == ',') return absl::OkStatus();
  const auto holds = [&](char mark) {
    return number.find(mark) != number.npos;
  };
  if (with_point_.empty() && holds('.')) with_point_ = number;
  if (with_comma_.empty() && holds(',')) with_comma_ = number;
  if (with_point_.empty() || with_comma_.empty()) return absl::OkStatus();
  status_ = InvalidArgument(
      "line {}: the table has both {} and {}; write every number with the same "
      "decimal mark, and without marks between thousands",
      line_, Quoted(with_point_), Quoted(with_comma_));
  return status_;
}

absl::Status CsvReader::AdoptHeader() {
  for (const std::string_view name : cells_) {
    if (!name.empty() && Column(name)) {
      return InvalidArgument("line {}: two columns are named {}; rename one",
                             line_, Quoted(name));
    }
    header_.emplace_back(name);
  }
  return absl::OkStatus();
}

}  // namespace eyebake
