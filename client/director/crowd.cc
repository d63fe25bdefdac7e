#include "client/director/crowd.h"

namespace eyebake {
namespace {

// In radii.
constexpr float kGraze = 1.1f;
constexpr float kSkin = 1.15f;

}  // namespace

Crowd::Crowd(std::span<const Unit> units) {
  for (auto* column : {&x_, &y_, &z_, &radius_}) column->reserve(units.size());
  for (const Unit& unit : units) {
    const Ball ball = BallOf(unit);
    x_.push_back(ball.center.x);
    y_.push_back(ball.center.y);
    z_.push_back(ball.center.z);
    radius_.push_back(ball.radius);
  }
}

bool Crowd::Blocks(glm::vec3 eye, glm::vec3 point, int except) const {
  const float length = glm::distance(eye, point);
  const glm::vec3 ray = DirectionOr(point - eye, {0, 0, 1});
  int count = 0;
  for (int i = 0; i < size(); ++i) {
    const glm::vec3 offset = Center(i) - eye;
    const float along = glm::dot(offset, ray);
    const float reach = kGraze * radius_[i];
    count += (along > 0) & (along < length) & (i != except) &
             (glm::dot(offset, offset) - along * along < reach * reach);
  }
  return count > 0;
}

bool Crowd::AnyNear(glm::vec3 eye, float radii, int except) const {
  int count = 0;
  for (int i = 0; i < size(); ++i) {
    const glm::vec3 offset = Center(i) - eye;
    const float reach = radii * radius_[i];
    count += (glm::dot(offset, offset) < reach * reach) & (i != except);
  }
  return count > 0;
}

int Crowd::CountInView(const Frustum& view, float min_span) const {
  int count = 0;
  for (int i = 0; i < size(); ++i) {
    const glm::vec3 offset = Center(i) - view.eye;
    const float depth = glm::dot(offset, view.forward);
    const bool within =
        std::abs(glm::dot(offset, view.right)) < depth * view.half.x;
    const bool large = radius_[i] > min_span * depth * view.half.y;
    count += within && large;
  }
  return count;
}

glm::vec3 Crowd::Outside(glm::vec3 eye) const {
  if (!AnyNear(eye, kSkin, kNobody)) return eye;
  // Sliding round a body keeps the camera's path smooth.
  for (int i = 0; i < size(); ++i) {
    const float reach = kSkin * radius_[i];
    if (glm::distance(eye, Center(i)) >= reach) continue;
    const float height = eye.z;
    eye = Center(i) + reach * DirectionOr(eye - Center(i), {0, 0, 1});
    eye.z = std::max(eye.z, height);
  }
  // That may end in a neighbour. Climbing leaves each body for good.
  for (bool climbed = true; climbed;) {
    climbed = false;
    for (int i = 0; i < size(); ++i) {
      if (glm::distance(eye, Center(i)) >= kGraze * radius_[i]) continue;
      eye.z = z_[i] + kSkin * radius_[i];
      climbed = true;
    }
  }
  return eye;
}

}  // namespace eyebake
