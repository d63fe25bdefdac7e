#include "worker/reconstruct/stereo/match.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "worker/reconstruct/stereo/paths.h"

namespace eyebake {
namespace {

// Beyond this two descriptors are simply unlike, as when one is hidden.
constexpr Cost kMostDifference = 90;
// A point is often hidden on one side, so the worse match counts less.
constexpr float kWorseShare = 0.45F;
// The hull is the best guess, so each step into it costs a little. The first
// few cost more, or noise would pit every surface that the hull has right.
constexpr float kFirstSteps = 3;
constexpr float kPerFirstStep = 3;
constexpr float kPerStep = 0.12F;
constexpr float kPerCellUnderground = 8;
constexpr float kMostUnderground = 60;
constexpr Cost kOutsideHull = 2000;
// Each step away from a known depth costs, up to what a mismatch does.
constexpr float kPerStepFromKnown = 25;
constexpr float kMostFromKnown = 100;

// Equal steps of two rays are at one height, so a level surface is free. Going
// down the frame, a wall falls by about two.
constexpr Penalties kAcross = {25, 10, 0, 10, 25};
constexpr Penalties kDownward = {10, 10, 0, 12, 30};
constexpr Penalties kUpward = {30, 12, 0, 10, 10};

Image<Stretch> LayOut(const Image<GridRay>& rays) {
  Image<Stretch> stretches(rays.width(), rays.height());
  int offset = 0;
  ForEachPixel(rays, [&](int x, int y) {
    const int size = (rays(x, y).count + kCostLanes - 1) & -kCostLanes;
    stretches(x, y) = {std::exchange(offset, offset + size), size,
                       rays(x, y).first};
  });
  return stretches;
}

// How many steps along the ray its view's own depth lies; NaN if it has none.
float KnownStep(const View& view, const GridRay& ray, float cell) {
  const glm::vec3 start = view.camera.FrameFromUnit(ray.start);
  const glm::ivec2 at = glm::floor(glm::vec2(start) + view.frame.pivot);
  if (!view.depth.Contains(at.x, at.y)) return kNoDepth;
  return (view.depth(at.x, at.y) - start.z) / cell;
}

void PriceRay(const Comparison& comparison, const GridRay& ray,
              const Grid& hull, float ground, std::span<Cost> costs) {
  const Descriptor descriptor = comparison.descriptors.At(
      comparison.descriptors.Follow(ray.start, ray.step));
  const DescriptorMap& one = *comparison.neighbours.front();
  const DescriptorMap& other = *comparison.neighbours.back();
  Cursor<2> in_one = one.Follow(ray.start, ray.step);
  Cursor<2> in_other = other.Follow(ray.start, ray.step);
  Cursor<3> in_hull = hull.Follow(ray);
  const float per_pixel = kPerCellUnderground / hull.cell();
  const float underground = (ground - ray.start.z) * per_pixel;
  const float sinking = -ray.step.z * per_pixel;
  // The differences from the two neighbours; -1 outside the hull.
  std::array<Cost, GridRay::kMostSteps> a;
  std::array<Cost, GridRay::kMostSteps> b;
  a.fill(-1);
  b.fill(-1);
  for (int i = 0; i < ray.count; ++i) {
    a[i] = static_cast<Cost>(Difference(descriptor, one.At(in_one)));
    b[i] = static_cast<Cost>(Difference(descriptor, other.At(in_other)));
    a[i] = hull.Holds(hull.Index(in_hull)) ? a[i] : Cost{-1};
    in_one.Advance();
    in_other.Advance();
    in_hull.Advance();
  }
  for (int i = 0; i < std::ssize(costs); ++i) {
    const auto steps = static_cast<float>(i);
    const float better = std::min(std::min(a[i], b[i]), kMostDifference);
    const float worse = std::min(std::max(a[i], b[i]), kMostDifference);
    const float cost =
        better + kWorseShare * (worse - better) +
        kPerFirstStep * std::min(steps, kFirstSteps) + kPerStep * steps +
        glm::clamp(underground + sinking * steps, 0.0F, kMostUnderground);
    costs[i] = a[i] < 0 ? kOutsideHull : static_cast<Cost>(cost);
  }
  const float known = KnownStep(comparison.view, ray, hull.cell());
  for (int i = 0; !std::isnan(known) && i < ray.count; ++i) {
    costs[i] += static_cast<Cost>(
        std::min(kPerStepFromKnown * std::abs(static_cast<float>(i) - known),
                 kMostFromKnown));
  }
}

// The costs of the cheapest ways to each step from the frame's four sides.
std::vector<Cost> SumPaths(const Image<Stretch>& stretches,
                           std::span<const Cost> costs) {
  std::vector<Cost> sums(costs.size());
  std::vector<Stretch> line;
  const auto both_ways = [&](const Penalties& there, const Penalties& back) {
    AddPaths(line, there, costs, sums);
    std::ranges::reverse(line);
    AddPaths(line, back, costs, sums);
  };
  for (int y = 0; y < stretches.height(); ++y) {
    line.assign(stretches.row(y).begin(), stretches.row(y).end());
    both_ways(kAcross, kAcross);
  }
  line.resize(stretches.height());
  for (int x = 0; x < stretches.width(); ++x) {
    for (int y = 0; y < stretches.height(); ++y) line[y] = stretches(x, y);
    both_ways(kDownward, kUpward);
  }
  return sums;
}

// The cheapest step, refined by a parabola through it and its neighbours.
float Cheapest(std::span<const Cost> costs) {
  const size_t best =
      std::ranges::find(costs, std::ranges::min(costs)) - costs.begin();
  if (best == 0 || best + 1 == costs.size()) return static_cast<float>(best);
  const int before = costs[best - 1] - costs[best];
  const int after = costs[best + 1] - costs[best];
  return static_cast<float>(best) +
         static_cast<float>(before - after) /
             static_cast<float>(2 * (before + after));
}

}  // namespace

DepthMap Match(const Comparison& comparison, const Grid& hull, float ground) {
  const View& view = comparison.view;
  DepthMap map{view.camera, hull.cell(), view.frame.pivot, hull.CastRays(view)};
  const Image<GridRay>& rays = map.rays;
  if (rays.empty()) return map;
  const Image<Stretch> stretches = LayOut(rays);
  const Stretch last = stretches.pixels().back();
  std::vector<Cost> costs(last.offset + last.size);
  ForEachPixel(rays, [&](int x, int y) {
    const auto [offset, size, first] = stretches(x, y);
    if (size == 0) return;
    PriceRay(comparison, rays(x, y), hull, ground,
             std::span(costs).subspan(offset, size));
  });
  const std::vector<Cost> sums = SumPaths(stretches, costs);
  map.depth = Image<float>(rays.width(), rays.height(), kNoDepth);
  ForEachPixel(rays, [&](int x, int y) {
    if (rays(x, y).count == 0) return;
    const auto ray_sums =
        std::span(sums).subspan(stretches(x, y).offset, rays(x, y).count);
    map.depth(x, y) = view.camera
                          .FrameFromUnit(rays(x, y).start +
                                         rays(x, y).step * Cheapest(ray_sums))
                          .z;
  });
  return map;
}

}  // namespace eyebake
