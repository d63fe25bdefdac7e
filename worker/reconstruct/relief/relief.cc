#include "worker/reconstruct/relief/relief.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/depth_map.h"

namespace eyebake {
namespace {

// Each column's stretch of surface is closed by itself, turned half round,
// which is exact for boxes and balls alike. None is left thinner than
// half of round, since much of a surface may be hidden.
Image<float> GuessBack(const Image<float>& depth) {
  const Image<float> above = RunLengths(depth, {0, 1});
  const Image<float> below = RunLengths(depth, {0, -1});
  Image<float> thickness = RoundHeights(depth);
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    const int top = y - static_cast<int>(above(x, y));
    const int bottom = y + static_cast<int>(below(x, y));
    // A stretch ends half a pixel past its last centre.
    const float ends = 1.5F * (depth(x, top) + depth(x, bottom)) -
                       0.5F * (depth(x, std::min(top + 1, bottom)) +
                               depth(x, std::max(bottom - 1, top)));
    const float turned = ends - depth(x, top + bottom - y);
    thickness(x, y) = std::max(turned - depth(x, y), thickness(x, y));
  });
  Image<float> back = Smoothed(thickness, depth, kJoinDepth);
  ForEachPixel(depth, [&](int x, int y) { back(x, y) += depth(x, y); });
  return back;
}

// How much nearer the rows [top, bottom] of a column come with each row toward
// their top, kept between level and upright. Too few to tell are upright.
float Approach(const View& view, int x, int top, int bottom) {
  constexpr int kRows = 4;
  const auto upright =
      static_cast<float>(Sin(view.camera.tilt) / Cos(view.camera.tilt));
  const int rows = std::min(bottom - top, kRows);
  if (rows < 2) return upright;
  const float own = (view.depth(x, top + rows) - view.depth(x, top)) / rows;
  return own * upright < -1 ? -1 / upright : std::min(own, upright);
}

// A surface that passes behind a nearer one goes on as it slopes, until it
// meets that one. If it never does, it may end anywhere, and a long guess
// would hang as a curtain.
void ContinueHidden(Relief& relief) {
  constexpr float kHiddenPerShown = 2.5F;
  const Image<float>& depth = relief.view.depth;
  const Image<float> below = RunLengths(depth, {0, -1});
  relief.hidden = {depth.width(), depth.height(), kNoDepth};
  ForEachPixel(depth, [&](int x, int top) {
    if (top == 0 || std::isnan(depth(x, top)) ||
        Joined(depth(x, top), depth(x, top - 1)))
      return;
    const int shown = static_cast<int>(below(x, top)) + 1;
    const float approach = Approach(relief.view, x, top, top + shown - 1);
    const auto w = [&](int rows) { return depth(x, top) - approach * rows; };
    int rows = 0;
    int met = 0;
    for (; rows < top && depth(x, top - rows - 1) < w(rows + 1); ++rows) {
      if (w(rows + 1) < relief.back(x, top - rows - 1) + kJoinDepth)
        met = rows + 1;
    }
    rows = std::min(rows,
                    std::max(met, static_cast<int>(kHiddenPerShown * shown)));
    for (; rows > 0; --rows) relief.hidden(x, top - rows) = w(rows);
  });
}

float HeightAt(const View& view, int x, int y, float w) {
  return view.camera.UnitFromFrame({FromPivot(x, y, view.frame.pivot), w}).z;
}

float Lowest(const View& view, const Image<float>& depth) {
  constexpr double kNoise = 0.002;
  std::vector<float> heights;
  ForEachPixel(depth, [&](int x, int y) {
    if (IsSolid(view.frame.color(x, y)))
      heights.push_back(HeightAt(view, x, y, depth(x, y)));
  });
  return Quantile(heights, kNoise);
}

void CutAtGround(Relief& relief) {
  const View& view = relief.view;
  ForEachPixel(relief.back, [&](int x, int y) {
    const float room = HeightAt(view, x, y, view.depth(x, y)) - relief.ground;
    if (room < (view.depth(x, y) - relief.back(x, y)) * view.camera.Ray().z) {
      relief.back(x, y) =
          view.depth(x, y) - std::max(room, 0.0F) / view.camera.Ray().z;
    }
  });
}

// A faint pixel's colour may be anything, and a stretched edge would show it.
void RepaintFaintEdge(Image<Rgba>& color) {
  constexpr int kReach = 2;
  ForEachPixel(color, [&](int x, int y) {
    const uint8_t alpha = color(x, y).a;
    if (alpha == 0 || IsSolid(color(x, y))) return;
    for (int reach = kReach; reach > 0; --reach) {
      ForEachAround(color, x, y, reach, [&](int u, int v) {
        const Rgba other = color(u, v);
        if (IsSolid(other)) color(x, y) = {other.r, other.g, other.b, alpha};
      });
    }
  });
}

// A pit, or a fault of the depth, would hang below the unit. The lowest point
// of a solid that is seen from above lies at its outline.
void RaiseToOutline(View& view) {
  constexpr float kSlack = 2;
  const Image<Rgba>& color = view.frame.color;
  std::vector<float> feet;
  ForEachPixel(color, [&](int x, int y) {
    const auto is_outside = [&](glm::ivec2 step) {
      return !color.Contains(x + step.x, y + step.y) ||
             !IsSolid(color(x + step.x, y + step.y));
    };
    if (IsSolid(color(x, y)) && std::ranges::any_of(kSideSteps, is_outside)) {
      feet.push_back(HeightAt(view, x, y, view.depth(x, y)));
    }
  });
  const float floor = Quantile(feet, 0.01) - kSlack;
  ForEachPixel(color, [&](int x, int y) {
    const float sunk = floor - HeightAt(view, x, y, view.depth(x, y));
    if (sunk > 0) view.depth(x, y) += sunk / view.camera.Ray().z;
  });
}

// Normals tell depth only up to a constant. If standing the unit on its pivot
// would put it wholly to one side of that, the pivot is in its body, and it
// stays where its inflation would be.
float PlacingShift(const View& view, UnitKind kind) {
  constexpr double kRim = 0.05;
  if (kind == UnitKind::kFlyer) return 0;
  const float standing = StandingShift(view, kind);
  std::vector<float> reaches;
  ForEachPixel(view.depth, [&](int x, int y) {
    if (!IsSolid(view.frame.color(x, y))) return;
    reaches.push_back(Camera(Degrees(0), view.camera.tilt)
                          .UnitFromFrame({FromPivot(x, y, view.frame.pivot),
                                          view.depth(x, y) + standing})
                          .y);
  });
  const bool covers_pivot =
      Quantile(reaches, kRim) < 0 && Quantile(reaches, 1 - kRim) > 0;
  return covers_pivot ? standing : 0;
}

}  // namespace

Relief MakeRelief(View view, UnitKind kind, std::optional<float> floor) {
  // Bends up to this many pixels are the steps between depth levels.
  constexpr float kLevelNoise = 1.25F;
  RepaintFaintEdge(view.frame.color);
  const DepthBasis basis = MendDepth(view);
  Image<float> back;
  if (basis == DepthBasis::kOutline) {
    Inflation inflation = floor ? InflateOn(view, *floor) : Inflate(view);
    view.depth = std::move(inflation.front);
    back = std::move(inflation.back);
  } else {
    if (basis == DepthBasis::kNormals) {
      const float shift = PlacingShift(view, kind);
      for (float& w : view.depth.pixels()) w += shift;
    }
    view.depth = Smoothed(view.depth, view.depth, kLevelNoise);
    RaiseToOutline(view);
    back = GuessBack(view.depth);
  }
  const float ground = basis != DepthBasis::kOutline ? Lowest(view, view.depth)
                       : floor                       ? *floor
                                                     : Lowest(view, back);
  Relief relief{std::move(view), std::move(back), {}, ground, basis};
  CutAtGround(relief);
  ContinueHidden(relief);
  Frame& frame = relief.view.frame;
  if (frame.normal.empty()) frame.normal = NormalsOf(relief.view.depth);
  return relief;
}

}  // namespace eyebake
