#include "worker/views/depth_map.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {

float DepthOrNone(const Image<float>& depth, glm::ivec2 at) {
  return depth.Contains(at.x, at.y) ? depth(at.x, at.y) : kNoDepth;
}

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

float Roughness(const Image<float>& depth) {
  constexpr int kRows = 24;
  std::vector<float> bends;
  for (int y = 0; y < depth.height(); y += 1 + depth.height() / kRows) {
    for (int x = 1; x + 1 < depth.width(); ++x) {
      const float bend = depth(x, y) - (depth(x - 1, y) + depth(x + 1, y)) / 2;
      if (!std::isnan(bend)) bends.push_back(std::abs(bend));
    }
  }
  return bends.empty() ? 0 : Quantile(bends, 0.5);
}

bool Denoise(float level_size, Image<float>& depth) {
  constexpr int kMostPasses = 6;
  // More smoothing than this, in pixels, rounds off more than it saves.
  constexpr float kSmooth = 0.4F;
  // A bend of so many times the usual one is an edge.
  constexpr float kEdge = 4;
  const float roughness = Roughness(depth);
  // Rounding alone gives half a level.
  if (roughness <= std::max(0.7F, 0.75F * level_size)) return false;
  for (int pass = 0; pass < kMostPasses && Roughness(depth) > kSmooth; ++pass) {
    depth = Smoothed(depth, depth, kEdge * roughness);
  }
  return true;
}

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

// A point of a disc cuts every chord into two parts whose product is the square
// of the sphere's height there; for other shapes, the shortest chords count
// most.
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

namespace {

// About the plane at w = `middle` + `slope` * y.
Inflation InflateAbout(const View& view, float middle, float slope) {
  constexpr float kPlumpness = 0.7F;
  const Image<Rgba>& color = view.frame.color;
  Image<float> front =
      MapPixels(color, [](Rgba pixel) { return pixel.a > 0 ? 0 : kNoDepth; });
  Image<float> back = RoundHeights(front);
  ForEachPixel(color, [&](int x, int y) {
    const float w =
        front(x, y) + middle + FromPivot(x, y, view.frame.pivot).y * slope;
    const float height = kPlumpness * back(x, y);
    front(x, y) = w - height;
    back(x, y) = w + height;
  });
  return {std::move(front), std::move(back)};
}

}  // namespace

Inflation Inflate(const View& view) {
  const Degrees lean = view.camera.tilt * 0.25;
  return InflateAbout(view, 0, static_cast<float>(Sin(lean) / Cos(lean)));
}

Inflation InflateOn(const View& view, float ground) {
  const auto sine = static_cast<float>(std::max(Sin(view.camera.tilt), 0.1));
  const auto cosine = static_cast<float>(std::max(Cos(view.camera.tilt), 0.1));
  const Rect bounds = CoveredBounds(view.frame.color);
  const float top = bounds.y - view.frame.pivot.y;
  const float bottom = top + bounds.height;
  // In rows from where the axis meets the ground. It reaches as far behind that
  // as before it, unless its top would then be under the ground.
  const float before = std::max(bottom + ground * cosine, 0.0F);
  const float behind = std::min(before, -ground * cosine - top);
  const float at_bottom = (bottom * sine - before / sine) / cosine;
  const float at_top = (top * sine + behind / sine) / cosine;
  const float slope = (at_bottom - at_top) / bounds.height;
  return InflateAbout(view, at_top - top * slope, slope);
}

}  // namespace eyebake
