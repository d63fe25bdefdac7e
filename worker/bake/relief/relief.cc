#include "worker/bake/relief/relief.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

float DepthOrNone(const Image<float>& depth, glm::ivec2 at) {
  return depth.Contains(at.x, at.y) ? depth(at.x, at.y) : kNoDepth;
}

// The mean of each pixel's 3 x 3 neighbours that lie within `reach` of its
// `guide` value. They count in opposite pairs, which keeps slopes as they are.
Image<float> Smoothed(const Image<float>& values, const Image<float>& guide,
                      float reach) {
  constexpr glm::ivec2 kSteps[] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  Image<float> smooth = values;
  const int width = values.width();
  std::vector<float> weights(width);
  for (int y = 0; y < values.height(); ++y) {
    const std::span<float> sums = smooth.row(y);
    std::ranges::fill(weights, 1.0F);
    for (const glm::ivec2 step : kSteps) {
      if (step.y != 0 && (y == 0 || y + 1 == values.height())) continue;
      for (int x = step.x; x < width - step.x; ++x) {
        const auto pair = [&](const Image<float>& image) {
          return image(x + step.x, y + step.y) + image(x - step.x, y - step.y);
        };
        const bool counts = std::abs(pair(guide) - 2 * guide(x, y)) <= reach;
        const float mean = pair(values) / 2;
        sums[x] += counts ? mean : 0;
        weights[x] += counts ? 1.0F : 0;
      }
    }
    for (int x = 0; x < width; ++x) sums[x] /= weights[x];
  }
  return smooth;
}

// How many pixels of one surface lead up to each pixel's centre along `step`.
Image<float> RunLengths(const Image<float>& depth, glm::ivec2 step) {
  Image<float> runs(depth.width(), depth.height());
  ForEachPixelAlong(depth, step, [&](int x, int y) {
    const glm::ivec2 before(x - step.x, y - step.y);
    runs(x, y) = Joined(depth(x, y), DepthOrNone(depth, before))
                     ? runs(before.x, before.y) + 1
                     : 0.5F;
  });
  return runs;
}

// Half the thickness that each surface would have if it were round. A point of
// a disc cuts every chord into two parts whose product is the square of the
// sphere's height there; for other shapes, the shortest chords count most.
Image<float> RoundHeights(const Image<float>& depth) {
  constexpr glm::ivec2 kSteps[] = {{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
  Image<float> heights(depth.width(), depth.height());
  for (const glm::ivec2 step : kSteps) {
    const Image<float> before = RunLengths(depth, step);
    const Image<float> after = RunLengths(depth, -step);
    const auto square = static_cast<float>(step.x * step.x + step.y * step.y);
    ForEachPixel(depth, [&](int x, int y) {
      heights(x, y) += 1 / (before(x, y) * after(x, y) * square);
    });
  }
  for (float& height : heights.pixels())
    height = std::sqrt(std::size(kSteps) / height);
  for (int pass = 0; pass < 2; ++pass)
    heights = Smoothed(heights, depth, kJoinDepth);
  return heights;
}

// Drops depths that lie outside the art, or far from most of their neighbours.
Image<float> WithoutStrays(const View& view) {
  constexpr int kFewestFellows = 3;
  Image<float> depth = view.depth;
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    int fellows = 0;
    int others = 0;
    ForEachAround(depth, x, y, 1, [&](int u, int v) {
      if (!IsSolid(view.frame.color(u, v)) || std::isnan(view.depth(u, v)))
        return;
      ++(Joined(view.depth(u, v), view.depth(x, y)) ? fellows : others);
    });
    if (view.frame.color(x, y).a == 0 ||
        (fellows < kFewestFellows && others > fellows)) {
      depth(x, y) = kNoDepth;
    }
  });
  return depth;
}

// Spreads depth to the covered pixels that have none, ring by ring. It crosses
// clear pixels too, to reach parts that stand apart.
void FillHoles(const Image<Rgba>& color, Image<float>& depth) {
  int holes = 0;
  ForEachPixel(depth, [&](int x, int y) {
    holes += color(x, y).a > 0 && std::isnan(depth(x, y));
  });
  std::vector<glm::ivec2> queue;
  for (const bool solid : {true, false}) {
    ForEachPixel(depth, [&](int x, int y) {
      if (!std::isnan(depth(x, y)) && IsSolid(color(x, y)) == solid)
        queue.emplace_back(x, y);
    });
  }
  for (size_t next = 0; holes > 0 && next < queue.size(); ++next) {
    const glm::ivec2 from = queue[next];
    for (const glm::ivec2 step : kSideSteps) {
      const glm::ivec2 to = from + step;
      if (!depth.Contains(to.x, to.y) || !std::isnan(depth(to.x, to.y)))
        continue;
      depth(to.x, to.y) = depth(from.x, from.y);
      holes -= color(to.x, to.y).a > 0;
      queue.push_back(to);
    }
  }
  ForEachPixel(depth, [&](int x, int y) {
    if (color(x, y).a == 0) depth(x, y) = kNoDepth;
  });
}

// The outline blown up like a cushion. It leans a little from the picture's
// plane toward upright, so that it keeps its height as the camera comes down.
Relief Inflated(View view) {
  constexpr float kPlumpness = 0.7F;
  constexpr double kLean = 0.25;
  const Image<Rgba>& color = view.frame.color;
  view.depth = Image<float>(color.width(), color.height(), kNoDepth);
  ForEachPixel(color, [&](int x, int y) {
    if (color(x, y).a > 0) view.depth(x, y) = 0;
  });
  Image<float> back = RoundHeights(view.depth);
  const Degrees lean = view.camera.tilt * kLean;
  const auto slope = static_cast<float>(Sin(lean) / Cos(lean));
  ForEachPixel(color, [&](int x, int y) {
    const float middle =
        view.depth(x, y) + FromPivot(x, y, view.frame.pivot).y * slope;
    const float height = kPlumpness * back(x, y);
    view.depth(x, y) = middle - height;
    back(x, y) = middle + height;
  });
  return {std::move(view), std::move(back)};
}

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

Image<Rgba> NormalsOf(const Image<float>& depth) {
  Image<Rgba> normals(depth.width(), depth.height());
  ForEachPixel(depth, [&](int x, int y) {
    if (std::isnan(depth(x, y))) return;
    const auto slope = [&](glm::ivec2 step) {
      const auto rise = [&](glm::ivec2 at) {
        const float there = DepthOrNone(depth, at);
        return Joined(there, depth(x, y)) ? there - depth(x, y) : 0;
      };
      return (rise(glm::ivec2(x, y) + step) - rise(glm::ivec2(x, y) - step)) /
             2;
    };
    normals(x, y) = NormalPixel({slope({1, 0}), slope({0, 1}), -1});
  });
  return normals;
}

}  // namespace

Relief MakeRelief(View view) {
  // Bends up to this many pixels are the steps between depth levels.
  constexpr float kLevelNoise = 1.25F;
  if (!view.depth.empty()) view.depth = WithoutStrays(view);
  const bool measured = std::ranges::any_of(
      view.depth.pixels(), [](float w) { return !std::isnan(w); });
  Relief relief = [&] {
    if (!measured) return Inflated(std::move(view));
    FillHoles(view.frame.color, view.depth);
    view.depth = Smoothed(view.depth, view.depth, kLevelNoise);
    Image<float> back = GuessBack(view.depth);
    return Relief{std::move(view), std::move(back)};
  }();
  relief.ground =
      Lowest(relief.view, measured ? relief.view.depth : relief.back);
  CutAtGround(relief);
  Frame& frame = relief.view.frame;
  if (frame.normal.empty()) frame.normal = NormalsOf(relief.view.depth);
  return relief;
}

}  // namespace eyebake
