#include "worker/reconstruct/stereo/paths.h"

#include <algorithm>
#include <limits>

#include "worker/reconstruct/stereo/grid.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/reconstruct/stereo/paths.cc"
#include <hwy/foreach_target.h>
// It must follow foreach_target.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace eyebake::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void AddPathLanes(std::span<const Stretch> line, const Penalties& penalties,
                  std::span<const Cost> costs, std::span<Cost> sums) {
  constexpr int kLongest = GridRay::kMostSteps;
  constexpr int kFarthest = kLongest + kSlopeReach;
  static_assert(kLongest % kCostLanes == 0);
  const hn::CappedTag<Cost, kCostLanes> tag;
  const int lanes = static_cast<int>(hn::Lanes(tag));
  const auto jump = hn::Set(tag, kJump);

  // The last ray's path above its least, with kJump on both sides.
  std::array<Cost, 3 * kFarthest + kSlopeReach> padded;
  padded.fill(kJump);
  Cost* const above_least = padded.data() + kFarthest + kSlopeReach;
  std::array<Cost, kLongest> path;
  Stretch last;
  for (const Stretch& ray : line) {
    const Cost* const lower =
        above_least - kSlopeReach +
        std::clamp(ray.first - last.first, -kFarthest, kFarthest);
    auto least = hn::Set(tag, std::numeric_limits<Cost>::max());
    for (int i = 0; i < ray.size; i += lanes) {
      auto cheapest = last.size > 0 ? jump : hn::Zero(tag);
      for (size_t k = 0; k < penalties.size(); ++k) {
        cheapest = hn::Min(cheapest, hn::Add(hn::LoadU(tag, lower + i + k),
                                             hn::Set(tag, penalties[k])));
      }
      const auto cost =
          hn::Add(cheapest, hn::LoadU(tag, &costs[ray.offset + i]));
      least = hn::Min(least, cost);
      hn::StoreU(cost, tag, &path[i]);
      Cost* const sum = &sums[ray.offset + i];
      hn::StoreU(hn::Add(hn::LoadU(tag, sum), cost), tag, sum);
    }
    least = hn::MinOfLanes(tag, least);
    for (int i = 0; i < std::max(ray.size, last.size); i += lanes) {
      hn::StoreU(i < ray.size ? hn::Sub(hn::LoadU(tag, &path[i]), least) : jump,
                 tag, above_least + i);
    }
    last = ray;
  }
}

}  // namespace eyebake::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace eyebake {

HWY_EXPORT(AddPathLanes);

void AddPaths(std::span<const Stretch> line, const Penalties& penalties,
              std::span<const Cost> costs, std::span<Cost> sums) {
  HWY_DYNAMIC_DISPATCH(AddPathLanes)(line, penalties, costs, sums);
}

}  // namespace eyebake
#endif
