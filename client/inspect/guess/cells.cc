#include "client/inspect/guess/cells.h"

#include <algorithm>
#include <span>

#include "client/inspect/guess/outlines.h"

namespace eyebake {
namespace {

constexpr int kLeastCell = 8;

// Per line across an axis: the solid pixels that go on from the line before.
std::vector<int> Crossings(const Image<Rgba>& sheet, int axis) {
  std::vector<int> counts(axis == 0 ? sheet.width() : sheet.height());
  const glm::ivec2 step(axis == 0, axis == 1);
  for (int y = step.y; y < sheet.height(); ++y) {
    for (int x = step.x; x < sheet.width(); ++x) {
      counts[axis == 0 ? x : y] +=
          sheet(x, y).a >= kSolidAlpha &&
          sheet(x - step.x, y - step.y).a >= kSolidAlpha;
    }
  }
  return counts;
}

bool Divides(std::span<const int> crossings, int cell) {
  // An explosion or a long gun may reach the cell's edge now and then.
  constexpr double kMostCut = 0.06;
  // A pose may be empty, but a cell cut in two or three leaves more so.
  constexpr double kMostEmpty = 0.34;
  double cut = 0;
  double peaks = 0;
  int empty = 0;
  const int strips = static_cast<int>(crossings.size()) / cell;
  for (size_t start = 0; start < crossings.size(); start += cell) {
    const int peak = std::ranges::max(crossings.subspan(start, cell));
    cut += crossings[start];
    peaks += peak;
    empty += peak == 0;
  }
  return cut / (strips - 1) <= kMostCut * peaks / strips &&
         empty <= kMostEmpty * strips;
}

int StripsAlong(const Image<Rgba>& sheet, int axis) {
  const std::vector<int> crossings = Crossings(sheet, axis);
  const int length = static_cast<int>(crossings.size());
  for (int cell = kLeastCell; cell <= length / 2; ++cell) {
    if (length % cell == 0 && Divides(crossings, cell)) return length / cell;
  }
  return 1;
}

}  // namespace

glm::ivec2 GuessGrid(const Image<Rgba>& sheet) {
  return {StripsAlong(sheet, 0), StripsAlong(sheet, 1)};
}

std::vector<Image<Rgba>> CutCells(const Image<Rgba>& sheet, glm::ivec2 grid) {
  const glm::ivec2 cell = glm::ivec2(sheet.width(), sheet.height()) / grid;
  std::vector<Image<Rgba>> cells;
  for (int row = 0; row < grid.y; ++row) {
    for (int column = 0; column < grid.x; ++column) {
      cells.push_back(
          sheet.Crop({column * cell.x, row * cell.y, cell.x, cell.y}));
    }
  }
  return cells;
}

}  // namespace eyebake
