#include "worker/reconstruct/shape/underside.h"

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>
#include <utility>

#include "worker/reconstruct/shape/components.h"
#include "worker/reconstruct/shape/membrane.h"

namespace eyebake {
namespace {

// The floor stays this many pixels under a measured point, and is held by those
// that it comes this near.
constexpr float kThickness = 0.5f;
constexpr float kRim = 1.5f;
// How wide a point of guessed depth counts, in pixels.
constexpr float kGuessWidth = 4;

// The true underside lies between the floor and the cone: a box's on the floor,
// and a ball's this share of the way down.
constexpr float kBallSag = 0.42f;
// The share under upright walls, and how it grows as their normals turn down.
// It may pass a ball's, since the last measured pixel lies short of the rim.
constexpr float kUprightSag = 0.12f;
constexpr float kSagPerOverhang = 1.0f;
constexpr float kMostSag = 0.6f;
// Limbs and barrels are too narrow for their walls to tell, and mostly round.
// They sag by this share, up to this many pixels.
constexpr float kNarrowSag = 0.6f;
constexpr float kNarrowDepth = 1.0f;

// A foot this many times as steep as the cone is no part of it.
constexpr float kWallSlope = 1.5f;
// A loose piece is a leftover if less than this share of it was measured.
constexpr float kLeastMeasured = 0.3f;
// Guessed depth leaves specks of up to this many cubic pixels.
constexpr float kLargestSpeck = 24;

using Link = Membrane::Link;

bool Intersect(Volume::Span a, Volume::Span b) {
  return a.bottom < b.top && b.bottom < a.top;
}

// Without depth, the floor hangs from the hull's own walls. The cone's faces
// lie along the camera's rays; what is steeper was traced by an outline.
bool IsWall(const Dexels& dexels, glm::ivec2 column, int dexel,
            float cone_slope) {
  const Volume::Span span = dexels[dexel];
  const auto rise = [&](int dx, int dy) {
    for (const int other : dexels.At(column.x + dx, column.y + dy)) {
      if (Intersect(span, dexels[other]))
        return dexels[other].bottom - span.bottom;
    }
    return std::numeric_limits<float>::max();
  };
  return std::max({rise(-1, 0), rise(1, 0), rise(0, -1), rise(0, 1)}) >
         kWallSlope * cone_slope;
}

// A floor that is free anywhere within the dexels.
Membrane Stretch(const Dexels& dexels) {
  Membrane membrane;
  membrane.nodes.reserve(dexels.size());
  dexels.ForEach([&](glm::ivec2 column, int dexel) {
    const Volume::Span span = dexels[dexel];
    membrane.nodes.push_back({column, span.bottom, span.top, span.top});
    for (const glm::ivec2 next :
         {column + glm::ivec2(1, 0), column + glm::ivec2(0, 1)}) {
      for (const int other : dexels.At(next.x, next.y)) {
        if (Intersect(span, dexels[other]))
          membrane.links.emplace_back(dexel, other);
      }
    }
  });
  return membrane;
}

// A measured point stands for a pixel, which may be several voxels wide. A
// guessed one stands for more, or each would hang a spike of its own.
std::vector<LowPoint> Widened(std::span<const LowPoint> lowest_seen,
                              const Membrane& membrane,
                              const UndersideRule& rule) {
  const float pixels = rule.depth == Depth::kGuessed ? kGuessWidth : 1;
  std::vector<LowPoint> wide(lowest_seen.begin(), lowest_seen.end());
  for (int width = 2; width * rule.voxel <= pixels; width += 2) {
    const std::vector<LowPoint> narrow = wide;
    for (const auto& [a, b] : membrane.links) {
      wide[a] = std::min(wide[a], narrow[b]);
      wide[b] = std::min(wide[b], narrow[a]);
    }
  }
  return wide;
}

void HoldUnderLowPoints(std::span<const LowPoint> lowest_seen, float voxel,
                        Membrane& membrane) {
  for (size_t i = 0; i < lowest_seen.size(); ++i) {
    Membrane::Node& node = membrane.nodes[i];
    node.highest = glm::clamp(lowest_seen[i].height - kThickness / voxel,
                              node.lowest, node.highest);
  }
}

void HoldAtWalls(const Dexels& dexels, Degrees tilt, Membrane& membrane) {
  const auto cone_slope = static_cast<float>(Sin(tilt) / Cos(tilt));
  for (int i = 0; i < dexels.size(); ++i) {
    Membrane::Node& node = membrane.nodes[i];
    node.highest = IsWall(dexels, node.cell, i, cone_slope)
                       ? node.lowest
                       : (node.lowest + node.highest) / 2;
  }
}

// How far the walls that hold the floor face downward, around each dexel.
std::vector<float> Overhangs(const MembraneSolver& solver,
                             std::span<const float> floor,
                             std::span<const LowPoint> lowest_seen,
                             float voxel) {
  std::vector<glm::vec2> rims(floor.size(), glm::vec2(0));
  for (size_t i = 0; i < floor.size(); ++i) {
    if (lowest_seen[i].height - floor[i] < kRim / voxel)
      rims[i] = {-lowest_seen[i].upward, 1};
  }
  return solver.Spread(rims);
}

// The depths of a cone, bent into those of a dome with the same rim and tip.
std::vector<float> Domed(std::span<const Link> links,
                         std::span<const float> cone) {
  // Links come row by row, so a few passes each way carry a tip to its rim.
  constexpr int kPasses = 2;
  std::vector<float> tip(cone.begin(), cone.end());
  const auto descend = [&](Link link) {
    if (cone[link.first] > cone[link.second])
      std::swap(link.first, link.second);
    tip[link.first] = std::max(tip[link.first], tip[link.second]);
  };
  for (int pass = 0; pass < kPasses; ++pass) {
    std::ranges::for_each(links, descend);
    std::ranges::for_each(links | std::views::reverse, descend);
  }
  std::vector<float> dome(cone.size());
  for (size_t i = 0; i < cone.size(); ++i) {
    if (cone[i] > 0) dome[i] = cone[i] * (2 - cone[i] / tip[i]);
  }
  return dome;
}

std::vector<float> SaggingFloor(const Membrane& membrane,
                                std::span<const LowPoint> lowest_seen,
                                const UndersideRule& rule) {
  const MembraneSolver solver(membrane);
  std::vector<float> floor = solver.Relax();
  std::vector<float> cone(floor.size());
  for (size_t i = 0; i < floor.size(); ++i)
    cone[i] = floor[i] - membrane.nodes[i].lowest;
  std::vector<float> dome;
  std::vector<float> overhangs;
  tbb::parallel_invoke(
      [&] { dome = Domed(membrane.links, cone); },
      [&] { overhangs = Overhangs(solver, floor, lowest_seen, rule.voxel); });
  const float ground = std::ranges::min(floor);
  // Guessed depth follows the cone some way down, which is sag enough.
  const float upright = rule.depth == Depth::kExact ? kUprightSag : 0;
  for (size_t i = 0; i < floor.size(); ++i) {
    if (floor[i] >= membrane.nodes[i].reach) continue;
    const float share =
        rule.depth == Depth::kNone
            ? kBallSag
            : glm::clamp(upright + kSagPerOverhang * overhangs[i], 0.0f,
                         kMostSag);
    const float belly = floor[i] - share * dome[i];
    const float limb =
        floor[i] - std::min(kNarrowSag * cone[i], kNarrowDepth / rule.voxel);
    floor[i] = std::min(
        std::max(limb, ground),
        rule.underside == Underside::kRound ? belly : std::max(belly, ground));
  }
  return floor;
}

// The cut sets loose scraps of the cone that no view could reach.
void DropLeftovers(const Membrane& membrane,
                   std::span<const LowPoint> lowest_seen,
                   const UndersideRule& rule, std::span<float> floors) {
  const auto kept = [&](int i) {
    return Volume::Span{floors[i], membrane.nodes[i].reach};
  };
  const auto is_left = [&](int i) { return kept(i).bottom < kept(i).top; };
  const std::vector<int> piece =
      FindComponents(floors.size(), membrane.links, [&](int a, int b) {
        return is_left(a) && is_left(b) && Intersect(kept(a), kept(b));
      });
  std::vector<float> support(floors.size());
  std::vector<float> voxels(floors.size());
  for (size_t i = 0; i < floors.size(); ++i) {
    support[piece[i]] += std::isfinite(lowest_seen[i].height) - kLeastMeasured;
    voxels[piece[i]] += kept(i).top - kept(i).bottom;
  }
  for (size_t i = 0; i < floors.size(); ++i) {
    const float size = voxels[piece[i]] * rule.voxel * rule.voxel * rule.voxel;
    if (support[piece[i]] < 0 ||
        (rule.depth == Depth::kGuessed && size < kLargestSpeck))
      floors[i] = kept(i).top;
  }
}

}  // namespace

std::vector<float> FindFloors(const Dexels& dexels,
                              std::span<const LowPoint> lowest_seen,
                              const UndersideRule& rule) {
  std::vector<float> floors(dexels.size());
  if (rule.underside == Underside::kKeep || floors.empty()) {
    for (int i = 0; i < dexels.size(); ++i) floors[i] = dexels[i].bottom;
  } else {
    Membrane membrane = Stretch(dexels);
    const std::vector<LowPoint> seen = Widened(lowest_seen, membrane, rule);
    if (rule.depth != Depth::kNone) {
      HoldUnderLowPoints(seen, rule.voxel, membrane);
    } else {
      HoldAtWalls(dexels, rule.tilt, membrane);
    }
    floors = SaggingFloor(membrane, seen, rule);
    if (rule.depth != Depth::kNone) DropLeftovers(membrane, seen, rule, floors);
  }
  if (rule.cut) {
    for (float& floor : floors) floor = std::max(floor, *rule.cut / rule.voxel);
  }
  return floors;
}

}  // namespace eyebake
