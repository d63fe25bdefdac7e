#include "worker/bake/relief/relief.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "worker/bake/relief/cushion.h"
#include "worker/bake/views/pixels.h"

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
    if (room < (view.depth(x, y) - relief.back(x, y)) * view.camera.ray.z) {
      relief.back(x, y) =
          view.depth(x, y) - std::max(room, 0.0F) / view.camera.ray.z;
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
    if (sunk > 0) view.depth(x, y) += sunk / view.camera.ray.z;
  });
}

// Normals tell depth only up to a constant. If standing the unit on its pivot
// would put it wholly to one side of that, the pivot is in its body, and it
// stays where its cushion would be.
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

float StandingShift(const View& view, UnitKind kind) {
  // The lower outline touches the ground wherever it is this near its lowest.
  constexpr float kContact = 3;
  // From nearly level or straight above, depth says nothing of height or reach.
  const Camera camera(Degrees(0),
                      std::clamp(view.camera.tilt, Degrees(10), Degrees(80)));
  const Frame& frame = view.frame;
  const auto is_solid = [&](int x, int y) {
    return frame.color.Contains(x, y) && IsSolid(frame.color(x, y));
  };
  // The shift that would put a pixel at 0 along an axis of unit space.
  const auto shift_for = [&](int x, int y, int axis) {
    return -view.depth(x, y) - FromPivot(x, y, frame.pivot).y *
                                   camera.down[axis] / camera.ray[axis];
  };
  // A wall goes on for half a pixel below its last pixel's centre.
  const float to_foot = 0.5F / (camera.down.z * camera.ray.z);
  std::vector<float> shifts;
  ForEachPixel(view.depth, [&](int x, int y) {
    if (!is_solid(x, y)) return;
    if (kind == UnitKind::kFlyer) {
      shifts.push_back(shift_for(x, y, 1));
    } else if (!is_solid(x, y + 1)) {
      shifts.push_back(shift_for(x, y, 2) - to_foot);
    }
  });
  if (kind != UnitKind::kFlyer) {
    const float highest = Quantile(shifts, 0.05) - kContact / camera.ray.z;
    std::erase_if(shifts, [&](float shift) { return shift > highest; });
  }
  return Quantile(shifts, 0.5);
}

Relief MakeRelief(View view, UnitKind kind) {
  // Bends up to this many pixels are the steps between depth levels.
  constexpr float kLevelNoise = 1.25F;
  RepaintFaintEdge(view.frame.color);
  const DepthBasis basis = MendDepth(view);
  Image<float> back;
  if (basis == DepthBasis::kOutline) {
    Cushion cushion = Inflate(view);
    view.depth = std::move(cushion.front);
    back = std::move(cushion.back);
  } else {
    if (basis == DepthBasis::kNormals) {
      const float shift = PlacingShift(view, kind);
      for (float& w : view.depth.pixels()) w += shift;
    }
    view.depth = Smoothed(view.depth, view.depth, kLevelNoise);
    RaiseToOutline(view);
    back = GuessBack(view.depth);
  }
  const float ground =
      Lowest(view, basis == DepthBasis::kOutline ? back : view.depth);
  Relief relief{std::move(view), std::move(back), ground, basis};
  CutAtGround(relief);
  Frame& frame = relief.view.frame;
  if (frame.normal.empty()) frame.normal = NormalsOf(relief.view.depth);
  return relief;
}

}  // namespace eyebake
