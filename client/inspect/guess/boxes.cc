#include "client/inspect/guess/boxes.h"

#include <algorithm>
#include <vector>

#include "client/import/art/background.h"
#include "client/import/art/pixels.h"
#include "client/inspect/guess/grid_guess.h"

namespace eyebake {
namespace {

bool IsGap(const Image<Rgba>& sheet, Rgba pixel) {
  return pixel == sheet(0, 0) || pixel.a == 0;
}

struct Run {
  int start = 0;
  int length = 0;
};

// The stretches between the gaps, on the line from `at` along `axis`.
std::vector<Run> RunsFrom(const Image<Rgba>& sheet, glm::ivec2 at, int axis) {
  std::vector<Run> runs;
  for (bool inside = false; sheet.Contains(at.x, at.y); ++at[axis]) {
    const bool was_inside = inside;
    inside = !IsGap(sheet, sheet(at.x, at.y));
    if (inside && !was_inside) runs.push_back({at[axis]});
    if (inside) ++runs.back().length;
  }
  return runs;
}

// Whatever follows the last even box, such as a line of credits, is passed
// over.
void MeasureAlong(const Image<Rgba>& sheet, int axis, Boxes& boxes) {
  const std::vector<Run> runs = RunsFrom(sheet, boxes.margin, axis);
  boxes.cell[axis] = runs[0].length;
  int& count = boxes.grid[axis];
  for (; count < std::ssize(runs); ++count) {
    const int pitch = runs[1].start - runs[0].start;
    if (runs[count].length != runs[0].length ||
        runs[count].start != runs[0].start + count * pitch) {
      break;
    }
    boxes.spacing[axis] = pitch - runs[0].length;
  }
}

Image<Rgba> BoxAt(const Image<Rgba>& sheet, const Boxes& boxes,
                  glm::ivec2 place) {
  const glm::ivec2 corner = boxes.margin + place * (boxes.cell + boxes.spacing);
  return sheet.Crop({corner.x, corner.y, boxes.cell.x, boxes.cell.y});
}

}  // namespace

std::optional<Boxes> FindBoxes(const Image<Rgba>& sheet) {
  const auto first = std::ranges::find_if(
      sheet.pixels(), [&](Rgba pixel) { return !IsGap(sheet, pixel); });
  if (first == sheet.pixels().end()) return std::nullopt;
  const auto offset = static_cast<int>(first - sheet.pixels().begin());
  Boxes boxes{.margin = {offset % sheet.width(), offset / sheet.width()}};
  for (const int axis : {0, 1}) MeasureAlong(sheet, axis, boxes);
  if (std::min(boxes.cell.x, boxes.cell.y) < kLeastCell ||
      boxes.grid == glm::ivec2(1)) {
    return std::nullopt;
  }
  // A sprite's own square edge has no background inside it.
  const Image<Rgba> box = BoxAt(sheet, boxes, {0, 0});
  if (!IsOpaque(box) || CornerColor(box, /*lossy=*/false) != *first ||
      IsGap(sheet, box(box.width() - 1, box.height() - 1))) {
    return std::nullopt;
  }
  return boxes;
}

Image<Rgba> JoinBoxes(const Image<Rgba>& sheet, const Boxes& boxes) {
  Image<Rgba> joined(boxes.grid.x * boxes.cell.x, boxes.grid.y * boxes.cell.y);
  for (int y = 0; y < boxes.grid.y; ++y) {
    for (int x = 0; x < boxes.grid.x; ++x) {
      Image<Rgba> box = BoxAt(sheet, boxes, {x, y});
      ClearBackground({}, {.opaque = true}, box);
      joined.Paste(box, x * boxes.cell.x, y * boxes.cell.y);
    }
  }
  return joined;
}

}  // namespace eyebake
