#include "worker/bake/shape/underside.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "worker/bake/shape/membrane.h"

namespace eyebake {
namespace {

constexpr float kThickness = 0.5f;
constexpr float kWallSlope = 1.5f;
constexpr float kWalls = 0;
constexpr float kCutBulge = 0.3f;
constexpr float kRoundBulge = 0.4f;
constexpr float kHullBulge = 0.4f;
constexpr float kGroundSlack = 0.5f;

bool Overlap(Volume::Span a, Volume::Span b) {
  return a.bottom < b.top && b.bottom < a.top;
}

// The cone's faces lie along the camera's rays. Where a pillar's foot is
// steeper than those, it stands in a wall that some outline has traced.
bool IsWall(const Pillars& pillars, glm::ivec2 column, int pillar,
            float cone_slope) {
  const auto bottom_at = [&](int dx, int dy) {
    for (const int other : pillars.At(column.x + dx, column.y + dy)) {
      if (Overlap(pillars[pillar], pillars[other]))
        return pillars[other].bottom;
    }
    return pillars[pillar].top;
  };
  const float bottom = pillars[pillar].bottom;
  const glm::vec2 rise(std::max({bottom_at(-1, 0), bottom_at(1, 0), bottom}),
                       std::max({bottom_at(0, -1), bottom_at(0, 1), bottom}));
  return glm::length(rise - bottom) > kWallSlope * cone_slope;
}

Membrane Stretch(const Pillars& pillars, std::span<const float> lowest_seen,
                 const UndersideRule& rule) {
  const auto cone_slope = static_cast<float>(Sin(rule.tilt) / Cos(rule.tilt));
  Membrane membrane;
  pillars.ForEach([&](glm::ivec2 column, int pillar) {
    const Volume::Span span = pillars[pillar];
    float highest = std::min(lowest_seen[pillar] - kThickness, span.top);
    if ((!rule.measured || kWalls > 0) &&
        IsWall(pillars, column, pillar, cone_slope)) {
      highest = span.bottom;
    }
    membrane.nodes.push_back(
        {column, span.bottom, std::max(highest, span.bottom)});
    for (const glm::ivec2 next :
         {column + glm::ivec2(1, 0), column + glm::ivec2(0, 1)}) {
      for (const int other : pillars.At(next.x, next.y)) {
        if (Overlap(span, pillars[other]))
          membrane.links.emplace_back(pillar, other);
      }
    }
  });
  return membrane;
}

}  // namespace

std::vector<float> FindFloors(const Pillars& pillars,
                              std::span<const float> lowest_seen,
                              const UndersideRule& rule) {
  std::vector<float> floors(pillars.size());
  for (int i = 0; i < pillars.size(); ++i) floors[i] = pillars[i].bottom;
  if (rule.underside != Underside::kKeep && !floors.empty()) {
    const std::vector<float> film = Relax(Stretch(pillars, lowest_seen, rule));
    const bool round = rule.underside == Underside::kRound;
    const float bulge = round           ? kRoundBulge
                        : rule.measured ? kCutBulge
                                        : kHullBulge;
    const float ground = std::ranges::min(film) - (round ? 1e4f : kGroundSlack);
    for (int i = 0; i < pillars.size(); ++i) {
      floors[i] = film[i] >= pillars[i].top
                      ? film[i]
                      : std::max(glm::mix(film[i], floors[i], bulge), ground);
    }
  }
  if (rule.seat) {
    for (float& floor : floors) floor = std::max(floor, *rule.seat);
  }
  return floors;
}

}  // namespace eyebake
