#include "client/director/crowd.h"

#include <numeric>

namespace eyebake {
namespace {

// In radii.
constexpr float kGraze = 1.1f;
constexpr float kClearanceRadii = 1.15f;

}  // namespace

Crowd::Crowd(std::span<const Unit> units, const Surroundings& surroundings)
    : surroundings_(&surroundings) {
  for (auto* column : {&x_, &y_, &z_, &radius_}) column->reserve(units.size());
  body_.reserve(units.size());
  for (const Unit& unit : units) {
    if (unit.box.z > 0) {
      buildings_.push_back(
          {Box({unit.position, unit.heading, unit.box}), size()});
    }
    body_.push_back(size());
    const Ball ball = BallOf(unit);
    x_.push_back(ball.center.x);
    y_.push_back(ball.center.y);
    z_.push_back(ball.center.z);
    radius_.push_back(ball.radius);
  }
}

void Crowd::Sort() {
  if (size() == 0) return;
  const auto extent = [](const std::vector<float>& column) {
    return std::ranges::max(column) - std::ranges::min(column);
  };
  axis_ = extent(x_) > extent(y_) ? 0 : 1;
  largest_ = std::ranges::max(radius_);
  highest_ = std::ranges::max(z_);
  std::vector<int> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return Center(i)[*axis_]; });
  const auto reorder = [&](auto& column) {
    const auto old = column;
    for (int i = 0; i < size(); ++i) column[i] = old[order[i]];
  };
  for (auto* column : {&x_, &y_, &z_, &radius_}) reorder(*column);
  reorder(body_);
}

Crowd::Range Crowd::Near(glm::vec3 one, glm::vec3 other, float radii) const {
  if (!axis_) return {0, size()};
  const float reach = radii * largest_;
  const float ceiling = highest_ + reach;
  if (one.z > other.z) std::swap(one, other);
  if (one.z > ceiling) return {0, 0};
  if (other.z > ceiling) {
    other = glm::mix(one, other, (ceiling - one.z) / (other.z - one.z));
  }
  const std::vector<float>& column = *axis_ == 0 ? x_ : y_;
  const auto [low, high] = std::minmax(one[*axis_], other[*axis_]);
  const auto place = [&](float value) {
    return static_cast<int>(std::ranges::lower_bound(column, value) -
                            column.begin());
  };
  return {place(low - reach), place(high + reach)};
}

template <typename Visit>
void Crowd::ForEachBox(glm::vec3 eye, Visit visit) const {
  for (const Building& building : buildings_) visit(building.box);
  for (const Box& box : surroundings_->BoxesBetween(eye.x, eye.x)) visit(box);
}

bool Crowd::Blocks(glm::vec3 eye, glm::vec3 point, int except) const {
  const float length = glm::distance(eye, point);
  const glm::vec3 ray = DirectionOr(point - eye, {0, 0, 1});
  const auto [begin, end] = Near(eye, point, kGraze);
  int count = 0;
  for (int i = begin; i < end; ++i) {
    const glm::vec3 offset = Center(i) - eye;
    const float along = glm::dot(offset, ray);
    const float reach = kGraze * radius_[i];
    const bool other = body_[i] != except;
    count += (along > 0) & (along < length) & other &
             (glm::dot(offset, offset) - along * along < reach * reach);
  }
  return count > 0 ||
         std::ranges::any_of(buildings_,
                             [&](const Building& building) {
                               return building.body != except &&
                                      building.box.Blocks(eye, point);
                             }) ||
         surroundings_->Blocks(eye, point);
}

bool Crowd::AnyNear(glm::vec3 eye, float radii, int except) const {
  const auto [begin, end] = Near(eye, eye, radii);
  int count = 0;
  for (int i = begin; i < end; ++i) {
    const glm::vec3 offset = Center(i) - eye;
    const float reach = radii * radius_[i];
    const bool other = body_[i] != except;
    count += (glm::dot(offset, offset) < reach * reach) & other;
  }
  return count > 0;
}

bool Crowd::AnyWallNear(glm::vec3 eye, float skins) const {
  bool near = false;
  ForEachBox(eye, [&](const Box& box) {
    near = near || box.IsWithin(eye, skins * box.clearance());
  });
  return near;
}

int Crowd::CountInView(const Frustum& view, float min_span) const {
  int count = 0;
  for (int i = 0; i < size(); ++i) {
    const glm::vec3 offset = Center(i) - view.eye;
    const float depth = glm::dot(offset, view.forward);
    const bool within =
        std::abs(glm::dot(offset, view.right)) < depth * view.half.x;
    const bool level =
        std::abs(glm::dot(offset, view.up)) < depth * view.half.y;
    const bool large = radius_[i] > min_span * depth * view.half.y;
    count += within & level & large;
  }
  return count;
}

glm::vec3 Crowd::Outside(glm::vec3 eye, float clearance) const {
  const auto lift = [&] {
    eye.z = std::max(eye.z, surroundings_->ground().At(eye) + clearance);
  };
  lift();
  if (!AnyNear(eye, kClearanceRadii, kNobody) && !AnyWallNear(eye, 1))
    return eye;
  // Sliding round a body keeps the camera's path smooth.
  ForEachBox(eye, [&](const Box& box) { eye = box.Outside(eye); });
  for (int i = 0; i < size(); ++i) {
    const float reach = kClearanceRadii * radius_[i];
    if (glm::distance(eye, Center(i)) >= reach) continue;
    const float height = eye.z;
    eye = Center(i) + reach * DirectionOr(eye - Center(i), {0, 0, 1});
    eye.z = std::max(eye.z, height);
  }
  // That may end in a neighbour or a hill. Climbing leaves each for good.
  lift();
  for (bool climbed = true; climbed;) {
    climbed = false;
    ForEachBox(eye, [&](const Box& box) {
      if (!box.IsWithin(eye, box.clearance() / 2)) return;
      eye.z = box.top() + box.clearance();
      climbed = true;
    });
    for (int i = 0; i < size(); ++i) {
      if (glm::distance(eye, Center(i)) >= kGraze * radius_[i]) continue;
      eye.z = z_[i] + kClearanceRadii * radius_[i];
      climbed = true;
    }
  }
  return eye;
}

}  // namespace eyebake
