#include "client/director/box.h"

namespace eyebake {
namespace {

// Shares of the least side.
constexpr float kClearanceShare = 0.15f;
constexpr float kBoxGraze = 0.04f;

}  // namespace

Box::Box(const Obstacle& obstacle)
    : center_(ToGlm(obstacle.position)),
      forward_(Facing(obstacle.heading)),
      half_(glm::vec2(ToGlm(obstacle.box)) / 2.0f),
      top_(obstacle.position.z + obstacle.box.z),
      height_(obstacle.box.z) {}

float Box::clearance() const {
  // Never less than floats can tell.
  return kClearanceShare * std::min({2 * half_.x, 2 * half_.y, height_}) +
         0.01f + 1e-5f * (glm::length(center_) + std::abs(top_));
}

bool Box::IsWithin(glm::vec3 point, float distance) const {
  const glm::vec3 local = Local(point);
  return std::abs(local.x) < half_.x + distance &&
         std::abs(local.y) < half_.y + distance && local.z < top_ + distance;
}

// The slab test of Kay and Kajiya.
bool Box::Blocks(glm::vec3 from, glm::vec3 to) const {
  const float graze = kBoxGraze / kClearanceShare * clearance();
  const glm::vec3 start = Local(from);
  const glm::vec3 path = Local(to) - start;
  const glm::vec3 high = glm::vec3(half_, top_) + graze;
  const glm::vec3 low(-high.x, -high.y, -HUGE_VALF);
  float enter = 0;
  float leave = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const float one = (low[axis] - start[axis]) / path[axis];
    const float other = (high[axis] - start[axis]) / path[axis];
    enter = std::max(enter, std::min(one, other));
    leave = std::min(leave, std::max(one, other));
  }
  return enter < leave && !IsWithin(to, 0) &&
         (leave < 1 || IsWithin(glm::mix(from, to, (enter + 1) / 2), 0));
}

glm::vec3 Box::Outside(glm::vec3 point) const {
  if (!IsWithin(point, clearance())) return point;
  const glm::vec3 local = Local(point);
  const glm::vec3 exits =
      glm::vec3(half_ - glm::abs(glm::vec2(local)), top_ - local.z) +
      clearance();
  if (exits.z <= std::min(exits.x, exits.y)) {
    return point + glm::vec3(0, 0, exits.z);
  }
  const glm::vec2 shift =
      exits.x < exits.y ? std::copysign(exits.x, local.x) * RightOf(forward_)
                        : std::copysign(exits.y, local.y) * forward_;
  return point + glm::vec3(shift, 0);
}

glm::vec3 Box::Local(glm::vec3 point) const {
  const glm::vec2 offset = glm::vec2(point) - center_;
  return {glm::dot(offset, RightOf(forward_)), glm::dot(offset, forward_),
          point.z};
}

}  // namespace eyebake
