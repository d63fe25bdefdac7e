#include <cmath>

#include "client/import/sheets/atlas_formats.h"
#include "client/text/csv.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kMaxBadRows = 20;

class RowReader {
 public:
  explicit RowReader(CsvReader& csv) : csv_(csv) {}

  absl::StatusOr<AtlasFrame> Read() const {
    AtlasFrame frame{.animation = Text("animation"),
                     .direction = Text("direction"),
                     .line = csv_.line()};
    if (const auto number = csv_.Integer(*csv_.Column("direction"));
        number.ok()) {
      frame.direction = std::to_string(*number);
    }
    Rect& rect = frame.cell.rect;
    // AddRoom takes a pixel all round.
    constexpr int kMaxSide = kMaxFrameSide - 2;
    ASSIGN_OR_RETURN(frame.pose, Integer("pose", 0, 999'999));
    ASSIGN_OR_RETURN(rect.x, Integer("x", 0, kMaxImageSide));
    ASSIGN_OR_RETURN(rect.y, Integer("y", 0, kMaxImageSide));
    ASSIGN_OR_RETURN(rect.width, Integer("width", 0, kMaxSide));
    ASSIGN_OR_RETURN(rect.height, Integer("height", 0, kMaxSide));
    ASSIGN_OR_RETURN(const float pivot_x, Coordinate("pivot_x"));
    ASSIGN_OR_RETURN(const float pivot_y, Coordinate("pivot_y"));
    frame.cell.canvas = {0, 0, rect.width, rect.height};
    frame.cell.pivot = {pivot_x, pivot_y};
    AddRoom(frame.cell);
    if (!Text("ms").empty()) {
      ASSIGN_OR_RETURN(const double ms, Number("ms", 1, 3'600'000));
      frame.ms = std::lround(ms);
    }
    return frame;
  }

 private:
  std::string Text(std::string_view name) const {
    const std::optional<int> column = csv_.Column(name);
    return std::string(column ? csv_.Cell(*column) : "");
  }

  absl::StatusOr<double> Number(std::string_view name, int min, int max) const {
    ASSIGN_OR_RETURN(const double value, csv_.Number(*csv_.Column(name)));
    if (value >= min && value <= max) return value;
    return InvalidArgument("line {}: \"{}\" is {}, but must be from {} to {}",
                           csv_.line(), name, value, min, max);
  }

  absl::StatusOr<int> Integer(std::string_view name, int min, int max) const {
    RETURN_IF_ERROR(Number(name, min, max).status());
    return csv_.Integer(*csv_.Column(name));
  }

  absl::StatusOr<double> Coordinate(std::string_view name) const {
    return Number(name, -2 * kMaxFrameSide, 2 * kMaxFrameSide);
  }

  CsvReader& csv_;
};

}  // namespace

AtlasIndex ParseAtlasCsv(std::string_view text, const std::string& file,
                         Problems& problems) {
  AtlasIndex atlas{.labelled = true, .pivot_stated = true};
  absl::StatusOr<CsvReader> csv = CsvReader::Open(
      text,
      {"pose", "direction", "x", "y", "width", "height", "pivot_x", "pivot_y"});
  if (!csv.ok()) {
    problems.push_back(ProblemIn(file, csv.status()));
    return atlas;
  }
  size_t bad_rows = 0;
  while (bad_rows < kMaxBadRows && csv->Next()) {
    absl::StatusOr<AtlasFrame> frame = RowReader(*csv).Read();
    if (frame.ok()) {
      atlas.frames.push_back(*std::move(frame));
    } else {
      problems.push_back(ProblemIn(file, frame.status()));
      ++bad_rows;
    }
  }
  if (!csv->status().ok()) {
    problems.push_back(ProblemIn(file, csv->status()));
  } else if (atlas.frames.empty() && bad_rows == 0) {
    problems.push_back({file, 0, "the table has no rows below its header"});
  }
  return atlas;
}

}  // namespace eyebake
