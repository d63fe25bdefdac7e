#include "worker/views/still_part.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "worker/views/effects.h"
#include "worker/views/mask.h"
#include "worker/views/overlay.h"

namespace eyebake {
namespace {

// In four directions, anything square looks still.
constexpr size_t kFewestViews = 5;
// Of a frame's outline. Units that turn as one keep under a tenth.
constexpr double kLeastStillOutline = 0.25;
// Of a frame's area.
constexpr double kLeastTurning = 0.1;

// The pixels that are on the outline in most directions, if they are many.
std::optional<Mask> StillOutline(const Overlay& overlay) {
  Mask counts(overlay.solid(0).width(), overlay.solid(0).height());
  double length = 0;
  for (int i = 0; i < overlay.count(); ++i) {
    const Mask rim = Without(overlay.solid(i), Eroded(overlay.solid(i)));
    length += MaskArea(rim) / overlay.count();
    CombineInto(counts.pixels(), counts.pixels(), rim.pixels(),
                std::plus<uint8_t>());
  }
  Mask still = MapPixels(counts, [&](uint8_t count) -> uint8_t {
    return 4 * count >= 3 * overlay.count();
  });
  if (MaskArea(still) < kLeastStillOutline * length) return std::nullopt;
  return still;
}

Rect BoundsOf(const Mask& mask) {
  return CoveredBounds(
      MapPixels(mask, [](uint8_t in) { return Rgba{.a = in}; }));
}

double MeanRow(const Mask& mask) {
  double sum = 0;
  ForEachPixel(mask, [&](int x, int y) { sum += mask(x, y) * y; });
  return sum / MaskArea(mask);
}

// A solid of revolution looks like a union of ellipses about its axis.
bool HasRoundOutline(const Mask& mask, const Rect& bounds) {
  // Flat ellipses also fill the picture from any steeper camera.
  constexpr double kAspect = 0.45;
  constexpr double kMostOutside = 0.06;
  const double axis = bounds.x + bounds.width / 2.0;
  // Each row's squared half width about the axis, with a clear row at each end.
  std::vector<double> room(bounds.height + 2);
  for (int row = 0; row < bounds.height; ++row) {
    const auto is_in = [&](double x) {
      return InMask(mask, static_cast<int>(std::floor(x)), bounds.y + row);
    };
    double half = 0;
    while (is_in(axis - half - 0.25) && is_in(axis + half + 0.25)) half += 0.5;
    room[row + 1] = half * half;
  }
  const auto rise = [](int a, int b) {
    return (a - b) * (a - b) / (kAspect * kAspect);
  };
  const int rows = bounds.height + 2;
  std::vector<double> filled(rows);
  for (int centre = 0; centre < rows; ++centre) {
    double radius = room[centre];
    for (int row = 0; row < rows; ++row)
      radius = std::min(radius, room[row] + rise(row, centre));
    for (int row = 0; row < rows; ++row)
      filled[row] = std::max(filled[row], radius - rise(row, centre));
  }
  // With a pixel's grace on each side.
  double area = 0;
  for (const double square : filled) area += 2 * (std::sqrt(square) + 1);
  return area >= (1 - kMostOutside) * MaskArea(mask);
}

// Low in the middle, a round thing's circles run level, and its shading is
// smooth along them. Upright edges there are facets or paint.
bool HasUprightEdges(const Image<Rgba>& color, const Mask& sure,
                     const Rect& bounds) {
  constexpr int kEdge = 24;
  const int rows = bounds.height / 3;
  const int bottom = bounds.y + bounds.height - 1;
  int edges = 0;
  for (int y = bottom - rows + 1; y < bottom; ++y) {
    for (int x = bounds.x + bounds.width / 4 + 1;
         x + 1 < bounds.x + bounds.width * 3 / 4; ++x) {
      if (!sure(x - 1, y) || !sure(x + 1, y)) continue;
      const int across = ColorDistance(color(x - 1, y), color(x + 1, y));
      const int down = ColorDistance(color(x, y - 1), color(x, y + 1));
      edges += across > kEdge && across > 2 * down;
    }
  }
  return edges >= std::max(rows, 4);
}

// The turning part hides a base's middle and its far side too often for a vote.
// That side reaches as far behind the widest place as the near one does before
// it.
Mask WholeBase(const Mask& seen, const Mask& always) {
  const Rect bounds = BoundsOf(seen);
  if (bounds.empty()) return seen;
  const Rect left = BoundsOf(seen.Crop({bounds.x, 0, 1, seen.height()}));
  const Rect right =
      BoundsOf(seen.Crop({bounds.x + bounds.width - 1, 0, 1, seen.height()}));
  const int twice_widest = left.y + right.y + (left.height + right.height) / 2;
  const int top = std::min(twice_widest - bounds.y - bounds.height,
                           bounds.y - bounds.height / 8);
  return LargeBlobs(
      MaskWhere(always, [&](int x, int y) { return always(x, y) && y >= top; }),
      0.1);
}

// Over the still part, it is what no other direction shows. Patches that do not
// reach past the still part are the shadows that fall on it.
Frame TurningPart(const Overlay& overlay, const Mask& still,
                  const Frame& frame) {
  Frame placed = overlay.Place(frame);
  const Mask solid = SolidMask(placed.color);
  const Mask outside = Without(solid, still);
  const Mask unmatched = overlay.Unmatched(placed);
  const Mask gaps = Dense(unmatched, 1, 0.5);
  const Mask beyond = Without(solid, Dilated(still, 1));
  Mask kept(solid.width(), solid.height());
  for (const Blob& blob : FindBlobs(MaskWhere(solid, [&](int x, int y) {
         return outside(x, y) || (solid(x, y) && gaps(x, y));
       }))) {
    if (std::ranges::none_of(blob,
                             [&](glm::ivec2 at) { return beyond(at.x, at.y); }))
      continue;
    for (const glm::ivec2 at : blob) kept(at.x, at.y) = 1;
  }
  // Flat paint may match by chance, and a hole would be carved right through.
  const Mask near = Dilated(kept, 1);
  const Mask closed = Dense(near, 1, 0.99);
  return CutOut(std::move(placed), MaskWhere(solid, [&](int x, int y) {
                  return kept(x, y) || (solid(x, y) ? closed : near)(x, y);
                }));
}

}  // namespace

std::optional<StillPart> TakeOffStillPart(std::vector<Frame>& frames,
                                          std::span<const int> distinct) {
  if (distinct.size() < kFewestViews) return std::nullopt;
  const std::optional<Overlay> overlay = Overlay::Of(frames, distinct);
  if (!overlay) return std::nullopt;
  const std::optional<Mask> outline = StillOutline(*overlay);
  if (!outline || IsCloud(*overlay)) return std::nullopt;
  const Mask always = overlay->CoveredBy(overlay->count());
  if (MaskArea(always) > (1 - kLeastTurning) * overlay->MeanArea())
    return std::nullopt;

  Overlay::Background background = overlay->Commonest(always);
  const Mask sure = MapPixels(background.votes, [&](uint8_t votes) -> uint8_t {
    return 2 * votes > overlay->count();
  });
  // An outline that stays while its colours move is of a round part that turns.
  if (MaskArea(Both(sure, *outline)) < 0.75 * MaskArea(*outline))
    return std::nullopt;
  const bool overhead =
      MeanRow(*outline) < MeanRow(Without(overlay->CoveredBy(1), always));
  const Mask seen = LargeBlobs(sure, 0.1);
  const Mask still = overhead ? seen : WholeBase(seen, always);
  const Rect bounds = BoundsOf(still);
  if (HasRoundOutline(still, bounds) &&
      !HasUprightEdges(background.picture.color, sure, bounds)) {
    return std::nullopt;
  }

  std::vector<Frame> turning;
  for (const Frame& frame : frames)
    turning.push_back(TurningPart(*overlay, still, frame));
  if (std::ranges::any_of(distinct, [&](int index) {
        return SolidArea(turning[index].color) == 0;
      })) {
    return std::nullopt;
  }
  return StillPart{CutOut(std::move(background.picture), still),
                   std::exchange(frames, std::move(turning)), overhead};
}

}  // namespace eyebake
