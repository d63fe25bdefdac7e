#include "worker/reconstruct/stereo/fuse.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <glm/gtc/vec1.hpp>
#include <utility>
#include <vector>

namespace eyebake {
namespace {

// A vote runs from -1 for solid to 1 for empty, over this many cells each way.
constexpr float kVoteBand = 2;
// What lies this many bands behind a map's surface, the map knows little of.
constexpr float kHiddenBehind = 1.5F;
constexpr float kOccludedWeight = 0.4F;
// The hull's own vote for solid. Few maps err more, so this and the last are
// divided by their number.
constexpr float kHullWeight = 3.5F;
// Each ray inside an outline must meet a voxel at least this solid.
constexpr float kSurelySolid = -0.2F;
// In cells. The fine carve trims to the outlines again; this only keeps thin
// parts from falling through the coarse grid.
constexpr float kHullSlack = 0.3F;

bool GetsVote(const Grid& hull, size_t index) {
  return hull.Distance(index) < 1;
}

// The map calls a point empty if it lies before its surface, and solid if
// behind (Curless and Levoy, 1996). Each voxel of the column above `foot` has a
// tally of the weighted votes and of their weight.
void Vote(const DepthMap& map, glm::vec3 foot, float occluded_weight,
          std::span<glm::vec2> tallies) {
  const glm::vec3 start =
      (map.camera.FrameFromUnit(foot) + glm::vec3(map.pivot, 0)) / map.cell;
  const auto count = static_cast<float>(tallies.size());
  const glm::vec3 top = foot + glm::vec3(0, 0, count * map.cell);
  const glm::vec3 up =
      (map.camera.FrameFromUnit(top) - map.camera.FrameFromUnit(foot)) /
      (count * map.cell);
  const float per_pixel = 1 / map.cell;
  Cursor<2> pixel(start, up);
  float w = start.z;
  for (glm::vec2& tally : tallies) {
    const auto x = static_cast<int>(pixel.cell(0));
    const auto y = static_cast<int>(pixel.cell(1));
    const float shown = map.depth.Contains(x, y) ? map.depth(x, y) : kNoDepth;
    const float before = (shown * per_pixel - w) * (1 / kVoteBand);
    if (!std::isnan(before)) {
      const float weight = before < -kHiddenBehind ? occluded_weight : 1;
      tally += glm::vec2(weight * glm::clamp(before, -1.0F, 1.0F), weight);
    }
    pixel.Advance();
    w += up.z;
  }
}

std::vector<float> Votes(const Grid& hull, std::span<const DepthMap> maps) {
  std::vector<float> votes(hull.size(), 1);
  const float hull_weight = kHullWeight / maps.size();
  const float occluded_weight = kOccludedWeight / maps.size();
  const int height = hull.high().z - hull.low().z;
  tbb::parallel_for(hull.low().y, hull.high().y, [&](int y) {
    std::vector<glm::vec2> tallies;
    for (int x = hull.low().x; x < hull.high().x; ++x) {
      const size_t column = hull.Column(x, y);
      for (int z = 0; z < height; ++z) {
        const int bottom = z;
        while (z < height && GetsVote(hull, column + z)) ++z;
        if (z == bottom) continue;
        tallies.assign(z - bottom, {-hull_weight, hull_weight});
        const glm::vec3 foot =
            (glm::vec3(x, y, hull.low().z + bottom) + 0.5F) * hull.cell();
        for (const DepthMap& map : maps)
          Vote(map, foot, occluded_weight, tallies);
        std::ranges::transform(
            tallies, &votes[column + bottom],
            [](glm::vec2 tally) { return tally.x / tally.y; });
      }
    }
  });
  return votes;
}

// Blurs the votes among the voxels that have any. None is on the grid's border.
std::vector<float> Blurred(const Grid& hull, std::vector<float> votes) {
  constexpr int kRounds = 2;
  std::vector<uint32_t> voters;
  for (uint32_t i = 0; i < votes.size(); ++i) {
    if (GetsVote(hull, i)) voters.push_back(i);
  }
  const glm::ivec3 low = hull.low();
  const size_t strides[] = {1, hull.Column(low.x + 1, low.y),
                            hull.Column(low.x, low.y + 1)};
  std::vector<float> next = votes;
  for (int pass = 0; pass < 3 * kRounds; ++pass) {
    const size_t stride = strides[pass % 3];
    for (const size_t i : voters) {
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
      Cursor<3> cursor = hull.Follow(ray);
      for (int i = 0; i < ray.count && least > kSurelySolid; ++i) {
        least = std::min(least, votes[hull.Index(cursor)]);
        cursor.Advance();
      }
      cursor = hull.Follow(ray);
      for (int i = 0; i < ray.count && least > kSurelySolid; ++i) {
        const size_t index = hull.Index(cursor);
        filled[index] =
            std::min(filled[index], votes[index] - least + kSurelySolid);
        cursor.Advance();
      }
    }
  }
  return filled;
}

}  // namespace

Volume Fuse(const Grid& hull, std::span<const DepthMap> maps) {
  const std::vector<float> votes =
      FillingOutlines(hull, maps, Blurred(hull, Votes(hull, maps)));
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
