#include "client/import/corrections/retouch_sheet.h"

#include <algorithm>
#include <utility>

#include "common/status.h"

namespace eyebake {
namespace {

// What a soft eraser leaves behind is fainter.
bool IsPainted(Rgba pixel) { return pixel.a >= 32; }

// Whether paint runs on across the cell's right or lower edge. Our own cells
// have a clear pixel all round.
bool RunsOn(const Image<Rgba>& sheet, const Rect& cell) {
  const auto crosses = [&](glm::ivec2 at, glm::ivec2 step) {
    const glm::ivec2 next = at + step;
    return sheet.Contains(next.x, next.y) && IsPainted(sheet(at.x, at.y)) &&
           IsPainted(sheet(next.x, next.y));
  };
  for (int y = cell.y; y < cell.y + cell.height; ++y) {
    if (crosses({cell.x + cell.width - 1, y}, {1, 0})) return true;
  }
  for (int x = cell.x; x < cell.x + cell.width; ++x) {
    if (crosses({x, cell.y + cell.height - 1}, {0, 1})) return true;
  }
  return false;
}

}  // namespace

absl::StatusOr<std::vector<std::vector<Frame>>> PaintedCells(
    const Image<Rgba>& sheet, std::span<const Degrees> headings, int poses) {
  const int columns = static_cast<int>(headings.size());
  const std::string layout = fmt::format(
      "it must be laid out like eye/color.png, with {} columns "
      "(`eye_directions`) and {} rows (poses)",
      columns, poses);
  if (sheet.width() % columns != 0 || sheet.height() % poses != 0) {
    return InvalidArgument("it is {} x {} px, which makes no equal cells; {}",
                           sheet.width(), sheet.height(), layout);
  }
  const glm::ivec2 size(sheet.width() / columns, sheet.height() / poses);
  std::vector<std::vector<Frame>> cells(poses);
  for (int i = 0; i < columns * poses; ++i) {
    const int column = i % columns;
    const int row = i / columns;
    const Rect cell{column * size.x, row * size.y, size.x, size.y};
    const Frame frame{.heading = headings[column],
                      .pivot = size / 2,
                      .color = sheet.Crop(cell)};
    if (std::ranges::none_of(frame.color.pixels(), IsPainted)) continue;
    const std::string place =
        fmt::format("the cell in row {} and column {}", row, column);
    if (std::ranges::all_of(frame.color.pixels(), IsPainted)) {
      return InvalidArgument(
          "{} has no clear pixel; save it with its transparency, and with no "
          "background layer",
          place);
    }
    if (RunsOn(sheet, cell))
      return InvalidArgument("paint runs over the edge of {}; {}", place,
                             layout);
    const Image<Rgba>& paint = cells[row].emplace_back(Trimmed(frame)).color;
    if (std::max(paint.width(), paint.height()) > kMaxFrameSide) {
      return InvalidArgument(
          "{} has paint over {} px across; paint at a lower `eye_scale`", place,
          kMaxFrameSide);
    }
  }
  return cells;
}

}  // namespace eyebake
