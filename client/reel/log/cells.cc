#include "client/reel/log/cells.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "absl/strings/str_replace.h"
#include "client/text/csv.h"
#include "client/text/text.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kMaxJsonLineBytes = 1 << 16;
constexpr size_t kMaxOtherColumns = 100;

std::optional<LogCells::Column> ColumnNamed(std::string_view name) {
  const auto& names = LogCells::kNames;
  auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    found = std::ranges::find(names, FoldedName(name), FoldedName);
  }
  if (found == names.end()) return std::nullopt;
  return static_cast<LogCells::Column>(found - names.begin());
}

class CsvCells : public LogCells {
 public:
  explicit CsvCells(CsvReader csv) : csv_(std::move(csv)) {
    for (int i = 0; i < kColumns; ++i) places_[i] = csv_.Column(kNames[i]);
  }

  absl::StatusOr<bool> Next() override {
    const bool more = csv_.Next();
    RETURN_IF_ERROR(csv_.status());
    return more;
  }
  int line() const override { return csv_.line(); }
  std::string_view Text(Column column) const override {
    return places_[column] ? csv_.Cell(*places_[column]) : std::string_view();
  }
  absl::StatusOr<double> Number(Column column) override {
    return csv_.Number(*places_[column]);
  }
  std::vector<std::string> Others() const override {
    std::vector<std::string> others = csv_.header();
    std::erase_if(others, [](const std::string& name) {
      return name.empty() || ColumnNamed(name);
    });
    return others;
  }

 private:
  CsvReader csv_;
  std::array<std::optional<int>, kColumns> places_;
};

// The next line, without the punctuation of an array that has an object to a
// line. A comment gives nothing.
std::string_view TakeJsonRow(std::string_view& text) {
  const size_t end = std::min(text.find('\n'), text.size());
  std::string_view row = Stripped(text.substr(0, end));
  text.remove_prefix(std::min(end + 1, text.size()));
  if (row.starts_with('#') || row.starts_with("//")) return {};
  if (row.starts_with('[')) row.remove_prefix(1);
  if (row.ends_with(',') || row.ends_with(']')) row.remove_suffix(1);
  return Stripped(row);
}

class JsonCells : public LogCells {
 public:
  explicit JsonCells(std::string_view text) : rest_(text) {}

  absl::StatusOr<bool> Next() override {
    while (!rest_.empty()) {
      const std::string_view row = TakeJsonRow(rest_);
      ++line_;
      if (row.empty()) continue;
      RETURN_IF_ERROR(Read(row));
      return true;
    }
    return false;
  }
  int line() const override { return line_; }
  std::string_view Text(Column column) const override {
    return Stripped(cells_[column]);
  }
  absl::StatusOr<double> Number(Column column) override {
    if (const auto number = ParseNumber(Text(column))) return *number;
    return InvalidArgument("line {}: \"{}\" is {}; write a number such as 12.5",
                           line_, kNames[column], Quoted(Text(column)));
  }
  std::vector<std::string> Others() const override {
    return {others_.begin(), others_.end()};
  }

 private:
  absl::Status Read(std::string_view row) {
    if (row.size() > kMaxJsonLineBytes) {
      return InvalidArgument(
          "line {}: it is over {} bytes long; write one object to a line",
          line_, kMaxJsonLineBytes);
    }
    // Python writes a missing number as NaN, which JSON does not have.
    const nlohmann::json object = nlohmann::json::parse(
        absl::StrReplaceAll(std::string(row),
                            {{"\": NaN", "\": null"}, {"\":NaN", "\":null"}}),
        nullptr, /*allow_exceptions=*/false);
    if (!object.is_object()) {
      return InvalidArgument(
          "line {}: {} is not a JSON object; write one whole object to a line",
          line_, Quoted(row));
    }
    cells_.fill("");
    for (const auto& [name, value] : object.items()) {
      const std::optional<Column> column = ColumnNamed(name);
      if (!column) {
        if (others_.size() < kMaxOtherColumns) others_.insert(name);
      } else if (value.is_structured()) {
        return InvalidArgument("line {}: {} is an {}; write a single value",
                               line_, Quoted(name), value.type_name());
      } else if (!value.is_null()) {
        cells_[*column] =
            value.is_string() ? value.get<std::string>() : value.dump();
      }
    }
    return absl::OkStatus();
  }

  std::string_view rest_;
  int line_ = 0;
  std::array<std::string, kColumns> cells_;
  std::set<std::string> others_;
};

bool IsJson(std::string_view text) {
  std::string_view row;
  while (row.empty() && !text.empty()) row = TakeJsonRow(text);
  return row.starts_with('{');
}

}  // namespace

absl::StatusOr<std::unique_ptr<LogCells>> LogCells::Open(
    std::string_view text) {
  if (IsJson(text)) return std::make_unique<JsonCells>(text);
  const std::vector<std::string> required(kNames.begin(), kNames.begin() + kZ);
  ASSIGN_OR_RETURN(CsvReader csv, CsvReader::Open(text, required));
  return std::make_unique<CsvCells>(std::move(csv));
}

}  // namespace eyebake
