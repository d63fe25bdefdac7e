#include "client/inspect/guess/arrangement.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "common/sprite.h"

namespace eyebake {
namespace {

// Fewer frames fit a turning solid by chance too easily.
constexpr int kLeastTelling = 5;

// Every `step`-th cell from `first`.
Turning TurningOf(const Cells& cells, int first, int step, int count) {
  std::vector<const Image<Rgba>*> frames;
  frames.reserve(count);
  for (int i = 0; i < count; ++i) frames.push_back(&cells[first + i * step]);
  return GuessTurning(frames);
}

// The best of the first few poses, since some do not turn.
Arrangement TryDirections(const Cells& cells, std::string_view layout,
                          int directions, bool poses_run_first) {
  constexpr int kPosesTried = 3;
  const int poses = static_cast<int>(cells.size()) / directions;
  Arrangement best{layout, directions, {.misfit = HUGE_VAL}};
  for (int pose = 0; pose < std::min(poses, kPosesTried); ++pose) {
    const Turning turning =
        poses_run_first ? TurningOf(cells, pose, poses, directions)
                        : TurningOf(cells, pose * directions, 1, directions);
    if (turning.misfit < best.turning.misfit) best.turning = turning;
  }
  return best;
}

// The first is the usual one, and another must be clearly better.
Arrangement Choose(const std::vector<Arrangement>& options) {
  constexpr double kClearly = 0.8;
  const Arrangement& best = *std::ranges::min_element(
      options, {},
      [](const Arrangement& option) { return option.turning.misfit; });
  return best.turning.convincing() &&
                 best.turning.misfit < kClearly * options.front().turning.misfit
             ? best
             : options.front();
}

// A stored half has both its ends, so an even count that fits as one is rather
// part of a full circle, or an odd count with its poses.
bool IsEvenHalf(const Arrangement& option) {
  return option.turning.mirror && option.directions % 2 == 0;
}

// Every other frame of a turntable turns as well, and so does half of it, so a
// near tie goes to the reading that has more directions.
Arrangement PreferMore(const Arrangement& fewer, const Arrangement& more) {
  constexpr double kTieFactor = 1.3;
  constexpr double kTieMargin = 0.02;
  if (more.directions <= fewer.directions || !more.turning.convincing() ||
      IsEvenHalf(more)) {
    return fewer;
  }
  const bool is_weak = fewer.directions < kLeastTelling || IsEvenHalf(fewer);
  const double tie = kTieFactor * fewer.turning.misfit + kTieMargin;
  return is_weak || more.turning.misfit < tie ? more : fewer;
}

// Nearly all art turns in quarters, stored whole or as a mirrored half.
bool IsUsualCount(int directions) { return directions % 4 <= 1; }

// Four rows that each hold one direction's poses, as walk cycles are drawn.
// So few views seldom show how they turn. But a row's frames are alike, the
// next row's are not, and two rows are mirror images.
bool HasFourFacings(const Cells& cells, glm::ivec2 grid) {
  constexpr double kClearly = 0.6;
  if (grid.y != 4 || grid.x < 2) return false;
  double along = 0;
  double between = 0;
  for (size_t i = 1; i < cells.size(); ++i) {
    const double step = OutlineDifference(cells[i - 1], cells[i]);
    (i % grid.x == 0 ? between : along) += step;
  }
  along /= grid.y * (grid.x - 1);
  between /= grid.y - 1;
  if (along >= kClearly * between) return false;
  for (size_t a = 0; a < cells.size(); a += grid.x) {
    for (size_t b = 0; b < a; b += grid.x) {
      if (MirrorDifference(cells[a], cells[b]) <
          kClearly * OutlineDifference(cells[a], cells[b])) {
        return true;
      }
    }
  }
  return false;
}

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

bool Arrangement::MayTurn() const {
  constexpr double kBeyondDoubt = 0.2;
  return IsUsualCount(directions) || turning.misfit <= kBeyondDoubt;
}

Arrangement ArrangeGrid(const Cells& cells, glm::ivec2 grid) {
  const auto plausible = [](int count) {
    return count >= kLeastDirections && count <= kMaxDirections;
  };
  std::vector<Arrangement> options = {
      plausible(grid.x) ? TryDirections(cells, "columns", grid.x, false)
                        : Arrangement{}};
  if (plausible(grid.y)) {
    options.push_back(TryDirections(cells, "rows", grid.y, true));
  }
  for (Arrangement& option : options) {
    if (!option.MayTurn()) option = {};
  }
  const bool columns_turn = options.front().directions >= kLeastTelling &&
                            options.front().turning.convincing();
  if (!columns_turn && HasFourFacings(cells, grid)) return options.back();
  Arrangement best = Choose(options);
  if (grid.x < kLeastDirections) return best;
  // Directions that wrap may leave the last row's end spare.
  int filled = static_cast<int>(cells.size());
  while (filled > 0 && CoveredBounds(cells[filled - 1]).empty()) --filled;
  for (int count = grid.x + 1; plausible(count) && count <= filled; ++count) {
    if (count == filled || (filled % count == 0 && IsUsualCount(count))) {
      best = PreferMore(best, TryDirections(cells, "wrap", count, false));
    }
  }
  return best;
}

Arrangement ArrangeRun(const Cells& cells) {
  const int count = static_cast<int>(cells.size());
  std::vector<Arrangement> options(1);
  for (int n = kLeastTelling; n <= std::min(count, kMaxDirections); ++n) {
    if (count % n != 0) continue;
    for (const Arrangement& option : {TryDirections(cells, "columns", n, false),
                                      TryDirections(cells, "rows", n, true)}) {
      if (option.MayTurn()) options.push_back(option);
    }
  }
  Arrangement best = Choose(options);
  for (const Arrangement& option : options) best = PreferMore(best, option);
  return best;
}

Arrangement ArrangeListed(const Cells& cells, int directions) {
  if (directions <= 1) return {};
  return TryDirections(cells, "columns", directions, false);
}

glm::ivec2 GuessGrid(const Image<Rgba>& sheet) {
  return {StripsAlong(sheet, 0), StripsAlong(sheet, 1)};
}

Cells CutCells(const Image<Rgba>& sheet, glm::ivec2 grid) {
  const glm::ivec2 cell = glm::ivec2(sheet.width(), sheet.height()) / grid;
  Cells cells;
  for (int row = 0; row < grid.y; ++row) {
    for (int column = 0; column < grid.x; ++column) {
      cells.push_back(
          sheet.Crop({column * cell.x, row * cell.y, cell.x, cell.y}));
    }
  }
  return cells;
}

}  // namespace eyebake
