// Reads a table as spreadsheets and scripts write it.
//
//   ASSIGN_OR_RETURN(CsvReader csv, CsvReader::Open(text, {"x", "y"}));
//   const int x = *csv.Column("x");
//   while (csv.Next()) {
//     ASSIGN_OR_RETURN(const double value, csv.Number(x));
//   }
//   RETURN_IF_ERROR(csv.status());

#ifndef EYEBAKE_CLIENT_TEXT_CSV_H_
#define EYEBAKE_CLIENT_TEXT_CSV_H_

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

// Cells are parted by commas, semicolons or tabs, and may be quoted. Blank
// rows, `#` comments and repeats of the header are skipped. Every error starts
// with "line N: ", and the caller adds the file.
class CsvReader {
 public:
  // `text` is as DecodeText gives it, and must outlive the reader. The header
  // is the first row that names every `required` column, compared by
  // FoldedName; what stands above it is a title. A table of nothing but the
  // required numbers, in order, needs no header.
  static absl::StatusOr<CsvReader> Open(
      std::string_view text, const std::vector<std::string>& required);

  // As written.
  const std::vector<std::string>& header() const { return header_; }
  std::optional<int> Column(std::string_view name) const;

  // Moves to the next row. False at the end, or at a fault: see status().
  bool Next();
  const absl::Status& status() const { return status_; }

  // Where the row starts, from 1.
  int line() const { return line_; }
  // Stripped; empty if the row ends sooner. Valid until Next().
  std::string_view Cell(int column) const {
    return column < std::ssize(cells_) ? std::string_view(cells_[column]) : "";
  }
  // Takes a decimal comma too, unless commas part the cells. A table may use
  // only one mark. If all that have it are like 1,920, the table ends in a
  // fault.
  absl::StatusOr<double> Number(int column);
  absl::StatusOr<int> Integer(int column);

 private:
  CsvReader(std::string_view text, char separator)
      : rest_(text), separator_(separator) {}

  bool ReadRow();
  void AddCell(std::string_view cell);
  bool SkipsRow() const;
  bool RowHoldsNumbersAlone(size_t count) const;
  std::optional<double> ToNumber(std::string_view cell) const;
  absl::Status AdoptHeader();
  absl::Status NoteDecimalMark(std::string_view number);

  std::string_view rest_;
  char separator_;
  int line_ = 0;
  int next_line_ = 1;
  absl::Status status_;
  std::vector<std::string> header_;
  std::vector<std::string> cells_;
  bool row_ended_ = false;
  // The first number that had each decimal mark.
  std::string with_point_;
  std::string with_comma_;
  // About the first number like 1,920, unless another shows what its mark
  // means.
  absl::Status ambiguous_;
  bool marks_are_decimal_ = false;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_TEXT_CSV_H_
