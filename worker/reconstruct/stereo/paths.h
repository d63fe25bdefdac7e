// The inner loop of semi-global matching, in 16-bit lanes.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_STEREO_PATHS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_STEREO_PATHS_H_

#include <array>
#include <cstdint>
#include <span>

namespace eyebake {

// In the units of Difference(). Four paths' sums must fit.
using Cost = int16_t;

// A ray's costs are padded to a multiple of this.
inline constexpr int kCostLanes = 16;

// What it costs to lie from two steps lower to two steps higher than the last
// ray, and to lie anywhere else.
inline constexpr int kSlopeReach = 2;
using Penalties = std::array<Cost, 2 * kSlopeReach + 1>;
inline constexpr Cost kJump = 80;

// The padded costs of one ray.
struct Stretch {
  // Where they lie among all costs. A clear cell has none.
  int offset = 0;
  int size = 0;
  // As GridRay::first.
  int first = 0;
};

// Goes along `line`, and adds to each step's sum the cost of the cheapest way
// there. Every vector unit gives the same sums.
void AddPaths(std::span<const Stretch> line, const Penalties& penalties,
              std::span<const Cost> costs, std::span<Cost> sums);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_STEREO_PATHS_H_
