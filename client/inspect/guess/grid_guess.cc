#include "client/inspect/guess/grid_guess.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "client/inspect/guess/turning.h"

namespace eyebake {
namespace {

// Per line across an axis: the solid pixels that go on from the line before.
std::vector<int> Crossings(std::span<const Image<Rgba>> sheets, int axis) {
  std::vector<int> counts(axis == 0 ? sheets[0].width() : sheets[0].height());
  const glm::ivec2 step(axis == 0, axis == 1);
  for (const Image<Rgba>& sheet : sheets) {
    for (int y = step.y; y < sheet.height(); ++y) {
      for (int x = step.x; x < sheet.width(); ++x) {
        counts[axis == 0 ? x : y] +=
            sheet(x, y).a >= kSolidAlpha &&
            sheet(x - step.x, y - step.y).a >= kSolidAlpha;
      }
    }
  }
  return counts;
}

// How much of each strip's profile, scaled to a sum of 1, their mean accounts
// for. It is near 1 if every strip has its sprites in the same place.
double Likeness(std::span<const int> crossings, int cell) {
  std::vector<std::vector<double>> profiles;
  for (size_t start = 0; start < crossings.size(); start += cell) {
    const std::span<const int> strip = crossings.subspan(start, cell);
    const double sum = std::accumulate(strip.begin(), strip.end(), 0.0);
    if (sum == 0) continue;
    std::vector<double>& profile =
        profiles.emplace_back(strip.begin(), strip.end());
    for (double& count : profile) count /= sum;
  }
  if (profiles.size() < 2) return 0;
  double shared = 0;
  for (size_t i = 1; i < profiles.size(); ++i) {
    for (int at = 0; at < cell; ++at)
      shared += std::min(profiles[i - 1][at], profiles[i][at]);
  }
  return shared / static_cast<double>(profiles.size() - 1);
}

bool Divides(std::span<const int> crossings, int cell) {
  // An explosion or a long gun may reach the cell's edge now and then.
  constexpr double kMostCut = 0.06;
  // Cells that were cropped to the art touch each other more, but must then be
  // closely alike.
  constexpr double kMostCutIfAlike = 0.25;
  constexpr double kAlike = 0.9;
  constexpr double kLeastLikeness = 0.4;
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
  const double likeness = Likeness(crossings, cell);
  // A figure and what it holds may lie apart, and repeat as a pair.
  constexpr double kUnlike = 0.6;
  if (likeness < kUnlike && strips % 2 == 0 &&
      Likeness(crossings, 2 * cell) >= kAlike - 0.1)
    return false;
  const double most_cut = likeness >= kAlike ? kMostCutIfAlike : kMostCut;
  return cut / (strips - 1) <= most_cut * peaks / strips &&
         empty <= kMostEmpty * strips && likeness >= kLeastLikeness;
}

int StripsAlong(std::span<const Image<Rgba>> sheets, int axis) {
  const std::vector<int> crossings = Crossings(sheets, axis);
  const int length = static_cast<int>(crossings.size());
  for (int cell = kLeastCell; cell <= length / 2; ++cell) {
    if (length % cell == 0 && Divides(crossings, cell)) return length / cell;
  }
  return 1;
}

// Small parts, such as a gun, may circle the cell's centre and so lie unalike.
// One row of square cells is then known by its clear borders alone.
bool IsRowOfSquares(std::span<const Image<Rgba>> sheets) {
  constexpr int kLeastCells = 5;
  const int cell = sheets[0].height();
  const int width = sheets[0].width();
  if (cell < kLeastCell || width % cell != 0 || width < kLeastCells * cell)
    return false;
  const std::vector<int> crossings = Crossings(sheets, 0);
  for (int start = 0; start < width; start += cell) {
    if (crossings[start] > 0 ||
        std::ranges::max(std::span(crossings).subspan(start, cell)) == 0)
      return false;
  }
  return true;
}

}  // namespace

glm::ivec2 GuessGrid(std::span<const Image<Rgba>> sheets) {
  for (const Image<Rgba>& sheet : sheets) {
    if (sheet.width() != sheets[0].width() ||
        sheet.height() != sheets[0].height())
      return {1, 1};
  }
  const glm::ivec2 grid(StripsAlong(sheets, 0), StripsAlong(sheets, 1));
  const int squares = sheets[0].width() / sheets[0].height();
  return grid.y == 1 && grid.x < squares && IsRowOfSquares(sheets)
             ? glm::ivec2(squares, 1)
             : grid;
}

}  // namespace eyebake
