#include "worker/bake/stereo/match.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

namespace eyebake {
namespace {

// In the units of Difference(). Four paths' sums must fit.
using Cost = int16_t;

// Beyond this two looks are simply unlike, as when one is hidden.
constexpr int kMostDifference = 90;
// A point is often hidden on one side, so the worse match counts less.
constexpr float kWorseShare = 0.3F;
// The hull is the best guess, so each step into it costs a little. The first
// few cost more, or noise would pit every surface that the hull has right.
constexpr int kFirstSteps = 3;
constexpr int kPerFirstStep = 3;
constexpr float kPerStep = 0.12F;
constexpr float kPerCellUnderground = 8;
constexpr float kMostUnderground = 60;
constexpr Cost kOutsideHull = 2000;

// Equal steps of two rays are at one height, so a level surface is free. These
// are the penalties for lying from two steps lower to two steps higher than the
// last ray. Going down the frame, a wall falls by about two.
constexpr int kSlopeReach = 2;
using Penalties = std::array<Cost, 2 * kSlopeReach + 1>;
constexpr Penalties kAcross = {25, 10, 0, 10, 25};
constexpr Penalties kDownward = {10, 10, 0, 12, 30};
constexpr Penalties kUpward = {30, 12, 0, 10, 10};
constexpr Cost kJump = 80;

// A cost for each step of each ray.
class CostVolume {
 public:
  explicit CostVolume(const Image<GridRay>& rays)
      : rays_(rays), offsets_(rays.width(), rays.height()) {
    size_t size = 0;
    ForEachPixel(rays, [&](int x, int y) {
      offsets_(x, y) = std::exchange(size, size + rays(x, y).count);
    });
    costs_.resize(size);
  }

  std::span<Cost> operator()(int x, int y) {
    return std::span(costs_).subspan(offsets_(x, y), rays_(x, y).count);
  }
  std::span<Cost> all() { return costs_; }

 private:
  const Image<GridRay>& rays_;
  Image<size_t> offsets_;
  std::vector<Cost> costs_;
};

void PriceRay(const Comparison& comparison, const GridRay& ray,
              const Grid& hull, float ground, std::span<Cost> costs) {
  const Look& look = comparison.looks.At(comparison.looks.Locate(ray.start));
  const Looks& one = *comparison.neighbours.front();
  const Looks& other = *comparison.neighbours.back();
  const glm::vec2 in_one = one.Locate(ray.start);
  const glm::vec2 in_other = other.Locate(ray.start);
  const glm::vec2 one_step = one.Step(ray.step);
  const glm::vec2 other_step = other.Step(ray.step);
  const float per_pixel_underground = kPerCellUnderground / hull.cell();
  for (int i = 0; i < ray.count; ++i) {
    const glm::vec3 point = ray.At(i);
    if (!hull.Holds(point)) {
      costs[i] = kOutsideHull;
      continue;
    }
    const auto steps = static_cast<float>(i);
    const int a = std::min(Difference(look, one.At(in_one + one_step * steps)),
                           kMostDifference);
    const int b =
        std::min(Difference(look, other.At(in_other + other_step * steps)),
                 kMostDifference);
    costs[i] = static_cast<Cost>(
        static_cast<float>(std::min(a, b) +
                           kPerFirstStep * std::min(i, kFirstSteps)) +
        kWorseShare * static_cast<float>(std::abs(a - b)) + kPerStep * steps +
        std::clamp((ground - point.z) * per_pixel_underground, 0.0F,
                   kMostUnderground));
  }
}

// Adds to each step of a ray the cheapest way there from the last ray, whose
// first step is this one's step `shift`.
void Continue(std::span<const Cost> last, int shift, const Penalties& penalties,
              std::span<Cost> path) {
  const Cost least = std::ranges::min(last);
  const int count = static_cast<int>(path.size());
  std::array<Cost, GridRay::kMostSteps + 2 * kSlopeReach> above_least;
  above_least.fill(kJump);
  for (int i = std::max(shift, -kSlopeReach);
       i < std::min<int>(shift + last.size(), count + kSlopeReach); ++i) {
    above_least[i + kSlopeReach] = static_cast<Cost>(last[i - shift] - least);
  }
  // A fixed length lets the compiler work on whole vectors.
  std::array<Cost, GridRay::kMostSteps> cheapest;
  cheapest.fill(kJump);
  for (size_t k = 0; k < penalties.size(); ++k) {
    const Cost penalty = penalties[k];
    for (size_t i = 0; i < cheapest.size(); ++i) {
      cheapest[i] = std::min(cheapest[i],
                             static_cast<Cost>(above_least[i + k] + penalty));
    }
  }
  for (int i = 0; i < count; ++i) path[i] += cheapest[i];
}

// The cost of the cheapest way to each step of each ray, coming along `step`.
CostVolume Paths(const Image<GridRay>& rays, CostVolume paths,
                 glm::ivec2 step) {
  const Penalties& penalties = step.y == 0  ? kAcross
                               : step.y > 0 ? kDownward
                                            : kUpward;
  ForEachPixelAlong(rays, step, [&](int x, int y) {
    const glm::ivec2 from(x - step.x, y - step.y);
    if (rays(x, y).count == 0 || !rays.Contains(from.x, from.y) ||
        rays(from.x, from.y).count == 0)
      return;
    Continue(paths(from.x, from.y),
             rays(from.x, from.y).first - rays(x, y).first, penalties,
             paths(x, y));
  });
  return paths;
}

// The cheapest step, refined by a parabola through it and its neighbours.
float Cheapest(std::span<const Cost> costs) {
  const size_t best = std::ranges::min_element(costs) - costs.begin();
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
  CostVolume costs(rays);
  ForEachPixel(rays, [&](int x, int y) {
    if (rays(x, y).count > 0)
      PriceRay(comparison, rays(x, y), hull, ground, costs(x, y));
  });
  CostVolume sums(rays);
  for (const glm::ivec2 step : kSideSteps) {
    std::ranges::transform(sums.all(), Paths(rays, costs, step).all(),
                           sums.all().begin(), std::plus<Cost>());
  }
  map.depth = Image<float>(rays.width(), rays.height(), kNoDepth);
  ForEachPixel(rays, [&](int x, int y) {
    if (rays(x, y).count == 0) return;
    map.depth(x, y) = glm::dot(rays(x, y).start, view.camera.ray) +
                      Cheapest(sums(x, y)) * hull.cell();
  });
  return map;
}

}  // namespace eyebake
