#include "worker/bake/stereo/fuse.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace eyebake {
namespace {

// A vote runs from -1 for solid to 1 for empty, over this many cells each way.
constexpr float kVoteBand = 2;
// What lies this many bands behind a map's surface, the map knows little of.
constexpr float kHiddenBehind = 1.5F;
constexpr float kHiddenSay = 0.05F;
// The hull's own vote for solid.
constexpr float kHullSay = 0.5F;
// Each ray inside an outline must meet a voxel at least this solid.
constexpr float kSurelySolid = -0.2F;
// In cells. The fine carve trims to the outlines again; this only keeps thin
// parts from falling through the coarse grid.
constexpr float kHullSlack = 0.3F;

bool GetsVote(const Grid& hull, size_t index) {
  return hull.Distance(index) < 1;
}

// Each map calls a point empty if it lies before its surface, and solid if
// behind (Curless and Levoy, 1996).
float Vote(std::span<const DepthMap> maps, glm::vec3 point, float cell) {
  float weight = kHullSay;
  float sum = -kHullSay;
  for (const DepthMap& map : maps) {
    const glm::vec3 at = map.camera.FrameFromUnit(point);
    const float before = (map.At(at) - at.z) * (1 / (kVoteBand * cell));
    if (std::isnan(before)) continue;
    const float say = before < -kHiddenBehind ? kHiddenSay : 1;
    sum += say * std::clamp(before, -1.0F, 1.0F);
    weight += say;
  }
  return sum / weight;
}

std::vector<float> Votes(const Grid& hull, std::span<const DepthMap> maps) {
  std::vector<float> votes(hull.size(), 1);
  tbb::parallel_for(hull.low().y, hull.high().y, [&](int y) {
    for (int x = hull.low().x; x < hull.high().x; ++x) {
      size_t index = hull.Column(x, y);
      for (int z = hull.low().z; z < hull.high().z; ++z, ++index) {
        if (!GetsVote(hull, index)) continue;
        votes[index] =
            Vote(maps, (glm::vec3(x, y, z) + 0.5F) * hull.cell(), hull.cell());
      }
    }
  });
  return votes;
}

// Blurs the votes among the voxels that have any. None is on the grid's border.
std::vector<float> Blurred(const Grid& hull, std::vector<float> votes) {
  const glm::ivec3 low = hull.low();
  std::vector<float> next = votes;
  for (const size_t stride : {size_t{1}, hull.Column(low.x + 1, low.y),
                              hull.Column(low.x, low.y + 1)}) {
    for (size_t i = 0; i < votes.size(); ++i) {
      if (!GetsVote(hull, i)) continue;
      const auto beside = [&](size_t other) {
        return votes[GetsVote(hull, other) ? other : i];
      };
      next[i] = (beside(i - stride) + 2 * votes[i] + beside(i + stride)) / 4;
    }
    std::swap(votes, next);
  }
  return votes;
}

// Thin parts match badly and lose the vote, but every ray inside an outline
// does meet the unit. Where one meets nothing, its likeliest voxels are let in
// (after Kolev and Cremers, 2008).
std::vector<float> FillingOutlines(const Grid& hull,
                                   std::span<const DepthMap> maps,
                                   const std::vector<float>& votes) {
  std::vector<float> filled = votes;
  for (const DepthMap& map : maps) {
    for (const GridRay& ray : map.rays.pixels()) {
      float least = 1;
      for (int i = 0; i < ray.count && least > kSurelySolid; ++i)
        least = std::min(least, votes[hull.Index(ray.At(i))]);
      for (int i = 0; i < ray.count && least > kSurelySolid; ++i) {
        const size_t index = hull.Index(ray.At(i));
        filled[index] =
            std::min(filled[index], votes[index] - least + kSurelySolid);
      }
    }
  }
  return filled;
}

}  // namespace

Volume Fuse(const Grid& hull, std::span<const DepthMap> maps) {
  const std::vector<float> votes = FillingOutlines(
      hull, maps, Blurred(hull, Blurred(hull, Votes(hull, maps))));
  return Volume::FromColumns(hull.cell(), hull.low(), hull.high(),
                             [&](int x, int y, std::span<float> distances) {
                               size_t index = hull.Column(x, y);
                               for (float& distance : distances) {
                                 distance =
                                     std::max(hull.Distance(index) - kHullSlack,
                                              votes[index] * Volume::kBand);
                                 ++index;
                               }
                             });
}

}  // namespace eyebake
