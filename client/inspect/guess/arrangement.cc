#include "client/inspect/guess/arrangement.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

#include "client/inspect/guess/median.h"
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

// A half circle starts and ends with frames that mirror themselves. In a full
// one, some two frames a quarter or half a turn apart mirror each other.
bool HasAxis(const std::function<const Image<Rgba>&(int)>& frame, int count) {
  constexpr double kClearly = 0.5;
  const auto asymmetry = [&](int i) {
    return MirrorDifference(frame(i), frame(i));
  };
  if (count % 2 == 1) {
    return asymmetry(0) + asymmetry(count - 1) <
           kClearly * (asymmetry(count / 4) + asymmetry(count / 2));
  }
  const int step = std::max(count / 8, 1);
  for (int a = 0; a < count; a += step) {
    for (int b = a + (count + 3) / 4; b < count; b += step) {
      const double apart = OutlineDifference(frame(a), frame(b));
      // Outlines that hardly differ mirror each other by chance.
      if (5 * apart > SolidArea(frame(a)) &&
          MirrorDifference(frame(a), frame(b)) < kClearly * apart)
        return true;
    }
  }
  return false;
}

// Over some poses that are not empty. Medians pass over the few in which a
// thing is built or blown up.
void MeasureChange(const Cells& cells, bool poses_run_first,
                   Arrangement& found) {
  constexpr int kSamples = 8;
  const int count = found.directions;
  const int poses = static_cast<int>(cells.size()) / count;
  const auto at = [&](int pose, int direction) -> const Image<Rgba>& {
    return cells[poses_run_first ? direction * poses + pose
                                 : pose * count + direction];
  };
  std::vector<double> turning;
  std::vector<double> posing;
  std::vector<double> swells;
  for (int pose = 0; pose < poses; pose += poses / kSamples + 1) {
    std::vector<int> areas;
    for (int i = 0; i < count; i += count / kSamples + 1) {
      areas.push_back(SolidArea(at(pose, i)));
      if (areas.back() == 0) continue;
      turning.push_back(
          ChangedShare(at(pose, i), at(pose, (i + (count + 3) / 4) % count)));
      if (pose + 1 < poses)
        posing.push_back(ChangedShare(at(pose, i), at(pose + 1, i)));
    }
    const auto [least, most] = std::ranges::minmax(areas);
    if (most > 0) swells.push_back(most / std::max<double>(least, 1));
  }
  found.has_axis =
      HasAxis([&](int i) -> const Image<Rgba>& { return at(0, i); }, count);
  found.change_in_turning = turning.empty() ? 0 : Median(turning);
  if (!posing.empty()) found.change_in_posing = Median(posing);
  if (!swells.empty()) found.swell = Median(swells);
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
  MeasureChange(cells, poses_run_first, best);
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
      !more.MayTurn() || IsEvenHalf(more)) {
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

}  // namespace

bool Arrangement::FitsBeyondDoubt() const { return turning.misfit <= 0.2; }

// Turning moves nearly every pixel and keeps the size, and a camera then fits.
// Where none does, as in art that was drawn by hand, other signs must show.
bool Arrangement::MayTurn() const {
  constexpr double kMostSwell = 3;
  // A turret's base stays still, and so does much of a flat colour.
  constexpr double kSomeChange = 0.4;
  constexpr double kFullChange = 0.9;
  const bool is_few = directions < kLeastTelling;
  if (directions < kLeastDirections || change_in_turning < kSomeChange ||
      swell > kMostSwell || (is_few && IsEvenHalf(*this) && !has_axis) ||
      (directions == kLeastDirections && layout == "rows")) {
    return false;
  }
  if (FitsBeyondDoubt()) return true;
  if (!IsUsualCount(directions)) return false;
  if (has_axis) return true;
  if (is_few) return turning.convincing() && change_in_turning >= kFullChange;
  // In an animation the next cell is nearer than the one below it.
  const bool poses_follow = layout == "columns" && change_in_posing &&
                            2 * *change_in_posing < change_in_turning;
  return turning.convincing() || poses_follow ||
         (directions % 8 == 0 && change_in_turning >= kFullChange);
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
  if (!columns_turn && HasFourFacings(cells, grid)) {
    const Arrangement rows = TryDirections(cells, "rows", grid.y, true);
    // The stages of a building are alike in this way too, but overlap more.
    constexpr double kMostChange = 0.8;
    if (rows.has_axis || rows.change_in_turning >= kMostChange) return rows;
  }
  Arrangement best = Choose(options);
  if (grid.x < kLeastDirections) return best;
  // Directions that wrap may leave the last row's end spare.
  const int filled = FilledCount(cells);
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

int FilledCount(const Cells& cells) {
  int filled = static_cast<int>(cells.size());
  while (filled > 1 && CoveredBounds(cells[filled - 1]).empty()) --filled;
  return filled;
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
