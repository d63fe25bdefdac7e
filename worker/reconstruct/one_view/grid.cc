#include "worker/reconstruct/one_view/grid.h"

#include <algorithm>
#include <cmath>

#include "worker/model/pixels.h"

namespace eyebake {
SiteGrid::SiteGrid(const View& view, const Site& site, float ground) {
  // With these a squat building is some 45 cells wide, and a tower 70 high.
  constexpr float kCells = 130'000;
  constexpr float kMostAlong = 100;
  constexpr float kLeastCell = 0.75F;
  // A far corner may lie this much farther out than any that shows.
  constexpr float kSpare = 1.2F;
  const Camera& camera = view.camera;
  const auto sine = static_cast<float>(std::max(Sin(camera.tilt), 0.1));
  const auto cosine = static_cast<float>(std::max(Cos(camera.tilt), 0.1));
  origin_ = camera.UnitFromFrame(
      {site.centre, -(site.centre.y * cosine + ground) / sine});
  origin_.z = ground;
  x_ = camera.UnitDirection(
      Camera(site.axes, camera.tilt).FrameDirection({1, 0, 0}));

  const Rect bounds = CoveredBounds(view.frame.color);
  const glm::vec2 before =
      view.frame.pivot + site.centre - glm::vec2(bounds.x, bounds.y);
  const glm::vec2 after = glm::vec2(bounds.width, bounds.height) - before;
  const float radius =
      kSpare * std::max({before.x, after.x, after.y / sine, 2.0F});
  const float height = std::max(before.y + 0.3F * radius * sine, 2.0F) / cosine;
  // Newton's method for the cube root, which libraries round differently.
  cell_ = radius;
  for (int i = 0; i < 30; ++i)
    cell_ =
        (2 * cell_ + 4 * radius * radius * height / (kCells * cell_ * cell_)) /
        3;
  cell_ =
      std::max({cell_, std::max(2 * radius, height) / kMostAlong, kLeastCell});
  radius_ = static_cast<int>(radius / cell_) + 2;
  height_ = static_cast<int>(height / cell_) + 2;
}

Field::Field(const SiteGrid& grid, float fill)
    : radius_(grid.radius()),
      height_(grid.height()),
      values_(size_t{4} * radius_ * radius_ * height_, fill) {}

Field Sampled(const SiteGrid& grid, const Distance& solid) {
  Field field(grid, 0);
  field.ForEachCell(
      [&](glm::ivec3 cell) { field[cell] = solid(CentreOf(cell)); });
  return field;
}

float Field::Sample(glm::vec3 point) const {
  const glm::vec3 at = point - 0.5F;
  const glm::ivec3 low = FloorToInt(at);
  const glm::vec3 share = at - glm::vec3(low);
  const glm::ivec3 first = Clamped(low);
  const glm::ivec3 step = Clamped(low + 1) - first;
  const float* corner = &values_[Index(first)];
  const auto column = [&](int x, int y) {
    const float* pair = corner + Index({x * step.x, y * step.y, 0});
    return glm::mix(pair[0], pair[step.z], share.z);
  };
  return glm::mix(glm::mix(column(0, 0), column(1, 0), share.x),
                  glm::mix(column(0, 1), column(1, 1), share.x), share.y);
}

}  // namespace eyebake
