#include "client/text/csv.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <climits>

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

// As in 1,920, and not in 0,920 or 1,92.
bool MayHaveThousands(std::string_view number) {
  number.remove_prefix(number.find_first_of("0123456789.,"));
  const size_t mark = number.find_first_of(".,");
  return mark >= 1 && mark <= 3 && number[0] != '0' &&
         number.size() == mark + 4;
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
    if (CsvReader probe(text, separator);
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
        nearest = {csv.line_, csv.cells_, missing};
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
    if (ReadRow()) continue;
    if (!marks_are_decimal_) status_.Update(ambiguous_);
    return false;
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
  if (rest_.empty() || !status_.ok()) return false;
  line_ = next_line_;
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator_);
  const auto on_cell = [](void* text, size_t size, void* self) {
    static_cast<CsvReader*>(self)->AddCell({static_cast<char*>(text), size});
  };
  const auto on_row = [](int, void* self) {
    static_cast<CsvReader*>(self)->row_ended_ = true;
  };
  // A line at a time, since only a quoted cell runs on into the next.
  bool sound = true;
  for (row_ended_ = false; sound && !row_ended_ && !rest_.empty();
       ++next_line_) {
    const std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    sound = csv_parse(&parser, line.data(), line.size(), on_cell, on_row,
                      this) == line.size() &&
            csv_parse(&parser, "\n", 1, on_cell, on_row, this) == 1;
    // Or a stray quote would swallow the rows up to the next.
    csv_set_opts(&parser, CSV_REPALL_NL | CSV_STRICT);
  }
  csv_free(&parser);
  if (!row_ended_)
    status_ = InvalidArgument("line {}: a quote is never closed", line_);
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return status_.ok();
}

void CsvReader::AddCell(std::string_view cell) {
  if (cells_.size() < kMaxColumns) {
    cells_.emplace_back(Stripped(cell));
  } else if (!cell.empty() && status_.ok()) {
    status_ = InvalidArgument(
        "line {}: the row is past the limit of {} columns; leave out those "
        "that are not needed",
        line_, kMaxColumns);
  }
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
  // A point is a decimal mark wherever tabs part the cells.
  if (holds(',') || (holds('.') && separator_ == ';')) {
    if (!MayHaveThousands(number)) {
      marks_are_decimal_ = true;
    } else if (ambiguous_.ok()) {
      ambiguous_ = InvalidArgument(
          "line {}: {} may be a fraction, or have a mark between its "
          "thousands; leave that mark out, or give the fraction a fourth digit",
          line_, Quoted(number));
    }
  }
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
