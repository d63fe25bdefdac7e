#include "client/director/surroundings.h"

namespace eyebake {
namespace {

// A line of sight is checked at every cell, up to this many.
constexpr float kMaxSightSteps = 96;
// It must clear the ground by this share of the height that its end has.
constexpr float kGroundGraze = 0.2f;

constexpr float kNearbySkins = 4;

HeightField GroundOf(const Terrain& terrain) {
  const Area area{{terrain.west, terrain.south}, {terrain.east, terrain.north}};
  const auto rows = static_cast<int>(
      terrain.columns > 0 ? std::ssize(terrain.heights) / terrain.columns : 0);
  if (rows == 0 || area.size().x <= 0 || area.size().y <= 0) return {};
  Image<float> heights(terrain.columns, rows);
  std::copy_n(terrain.heights.begin(), heights.pixels().size(),
              heights.pixels().begin());
  return {std::move(heights), area};
}

float EastOf(const Box& box) { return box.center().x; }

}  // namespace

Surroundings::Surroundings(const World& world)
    : ground_(GroundOf(world.terrain)) {
  for (const Obstacle& obstacle : world.obstacles) {
    const Box& box = boxes_.emplace_back(obstacle);
    longest_reach_ =
        std::max(longest_reach_, box.reach() + kNearbySkins * box.clearance());
  }
  std::ranges::stable_sort(boxes_, {}, EastOf);
}

const Surroundings& Surroundings::Bare() {
  static const auto& bare = *new Surroundings(World());
  return bare;
}

bool Surroundings::Blocks(glm::vec3 eye, glm::vec3 point) const {
  const float south = std::min(eye.y, point.y) - longest_reach_;
  const float north = std::max(eye.y, point.y) + longest_reach_;
  for (const Box& box : BoxesBetween(eye.x, point.x)) {
    const bool near = box.center().y > south && box.center().y < north;
    if (near && box.Blocks(eye, point)) return true;
  }
  return GroundBlocks(eye, point);
}

std::span<const Box> Surroundings::BoxesBetween(float one, float other) const {
  return {std::ranges::lower_bound(
              boxes_, std::min(one, other) - longest_reach_, {}, EastOf),
          std::ranges::upper_bound(
              boxes_, std::max(one, other) + longest_reach_, {}, EastOf)};
}

bool Surroundings::GroundBlocks(glm::vec3 eye, glm::vec3 point) const {
  if (ground_.level() || std::min(eye.z, point.z) > ground_.highest()) {
    return false;
  }
  const glm::vec3 from(ground_.GridFromWorld(eye), eye.z);
  const glm::vec3 to(ground_.GridFromWorld(point), point.z);
  const float steps = std::ceil(std::clamp(
      glm::distance(glm::vec2(from), glm::vec2(to)), 2.0f, kMaxSightSteps));
  const float graze = kGroundGraze * std::min(from.z - ground_.AtGrid(from),
                                              to.z - ground_.AtGrid(to));
  for (int step = 1; step < static_cast<int>(steps); ++step) {
    const glm::vec3 at = glm::mix(from, to, static_cast<float>(step) / steps);
    if (at.z - graze < ground_.AtGrid(at)) return true;
  }
  return false;
}

}  // namespace eyebake
