#include "client/import/sheets/spare_edge.h"

#include <glm/common.hpp>
#include <vector>

#include "client/import/art/background.h"
#include "client/import/art/pixels.h"
#include "common/sprite.h"

namespace eyebake {
namespace {

struct DrawnCell {
  glm::ivec2 place;
  // Of the art, in the cell.
  glm::vec2 centre;
};

// The art at the far side of `cell`, along `axis`, goes on in the sheet.
bool IsCutThrough(const Image<Rgba>& cell, int axis, const Image<Rgba>& sheet,
                  glm::ivec2 corner) {
  constexpr int kNoise = 24;
  const glm::ivec2 size(cell.width(), cell.height());
  const auto past = [&](int along) {
    glm::ivec2 at = corner + along;
    at[axis] = corner[axis] + size[axis];
    return sheet.Contains(at.x, at.y) ? sheet(at.x, at.y) : Rgba{};
  };
  // What lies there may have a background of its own.
  const Rgba ground = past(0);
  for (int along = 0; along < size[1 - axis]; ++along) {
    glm::ivec2 at(along);
    at[axis] = size[axis] - 1;
    const Rgba next = past(along);
    if (cell(at.x, at.y).a > 127 && next.a > 127 &&
        (ground.a <= 127 || !IsNear(next, ground, kNoise))) {
      return true;
    }
  }
  return false;
}

// Cells that are a little too small cut nothing, but the art creeps through
// them by `step` pixels a cell.
bool CreepsDown(const std::vector<DrawnCell>& cells, int step) {
  const auto count = static_cast<float>(cells.size());
  float mean_row = 0;
  for (const DrawnCell& cell : cells) {
    mean_row += static_cast<float>(cell.place.y) / count;
  }
  float covariance = 0;
  float variance = 0;
  for (const DrawnCell& cell : cells) {
    const float offset = static_cast<float>(cell.place.y) - mean_row;
    covariance += offset * cell.centre.y;
    variance += offset * offset;
  }
  return 2 * covariance > static_cast<float>(step) * variance;
}

// Turning hides such a trend, but art stands in the middle of its true cells.
bool CreepsRight(const std::vector<DrawnCell>& cells, int width, int step) {
  float off_centre = 0;
  float creep = 0;
  for (const DrawnCell& cell : cells) {
    off_centre += cell.centre.x - static_cast<float>(width) / 2;
    creep += static_cast<float>(step * (2 * cell.place.x + 1)) / 2;
  }
  return 2 * off_centre > creep;
}

}  // namespace

std::optional<glm::ivec2> DrawnCells(const Image<Rgba>& sheet, bool lossy,
                                     const SheetKeys& keys, glm::ivec2 room) {
  // A long weapon may cross the border in a few directions.
  constexpr int kCellsPerCut = 4;
  const glm::ivec2 size = *keys.frame;
  const glm::ivec2 pitch = size + keys.spacing;
  std::vector<DrawnCell> cells;
  glm::ivec2 drawn{0};
  int cut = 0;
  for (int i = 0; i < room.x * room.y; ++i) {
    const glm::ivec2 place(i % room.x, i / room.x);
    const glm::ivec2 corner = keys.margin + place * pitch;
    Image<Rgba> cell = sheet.Crop({corner.x, corner.y, size.x, size.y});
    ClearBackground({}, {.opaque = IsOpaque(cell), .lossy = lossy}, cell);
    const Rect art = CoveredBounds(cell);
    if (art.empty()) continue;
    cells.push_back({place, glm::vec2(art.x, art.y) +
                                glm::vec2(art.width, art.height) / 2.0F});
    drawn = glm::max(drawn, place + 1);
    cut += IsCutThrough(cell, 0, sheet, corner) ||
           IsCutThrough(cell, 1, sheet, corner);
  }
  if (cells.empty() || cut * kCellsPerCut > std::ssize(cells)) {
    return std::nullopt;
  }
  const glm::ivec2 spare = glm::ivec2(sheet.width(), sheet.height()) -
                           2 * keys.margin + keys.spacing - drawn * pitch;
  // How much larger cells would be that fill the sheet exactly, if any do.
  const auto step = [&](int axis) {
    return drawn[axis] > 1 && spare[axis] % drawn[axis] == 0
               ? spare[axis] / drawn[axis]
               : 0;
  };
  if ((step(0) > 0 && CreepsRight(cells, size.x, step(0))) ||
      (step(1) > 0 && CreepsDown(cells, step(1)))) {
    return std::nullopt;
  }
  return drawn;
}

}  // namespace eyebake
