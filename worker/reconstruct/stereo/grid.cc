#include "worker/reconstruct/stereo/grid.h"

#include <algorithm>
#include <limits>

#include "worker/model/pixels.h"

namespace eyebake {

Grid::Grid(const Volume& hull)
    : cell_(hull.voxel()),
      low_(hull.low() - 1),
      size_(hull.high() - hull.low() + 2),
      levels_(Offset(0, size_.y)) {
  for (int y = 0; y < size_.y; ++y) {
    for (int x = 0; x < size_.x; ++x) {
      hull.ReadLevels(low_.x + x, low_.y + y, low_.z,
                      std::span(levels_).subspan(Offset(x, y), size_.z));
    }
  }
}

Image<GridRay> Grid::CastRays(const View& view) const {
  const Image<Rgba>& color = view.frame.color;
  const glm::ivec2 size = glm::vec2(color.width(), color.height()) / cell_;
  Image<GridRay> rays(size.x, size.y);
  ForEachPixel(rays, [&](int x, int y) {
    const glm::vec2 at = (glm::vec2(x, y) + 0.5F) * cell_;
    if (!IsSolid(color(static_cast<int>(at.x), static_cast<int>(at.y)))) return;
    const glm::vec3 point =
        view.camera.UnitFromFrame({at - view.frame.pivot, 0});
    const glm::vec3 ray = view.camera.Ray(point);
    // A nearly level ray would meet z = 0 too far away.
    rays(x, y) = Cast(point - ray * (point.z / std::min(ray.z, -0.2F)), ray);
  });
  return rays;
}

GridRay Grid::Cast(glm::vec3 origin, glm::vec3 direction) const {
  float enter = -std::numeric_limits<float>::max();
  float leave = -enter;
  for (int axis = 0; axis < 3; ++axis) {
    // A ray along the other axes stays between these two faces, or outside.
    if (std::abs(direction[axis]) < 1e-4F) {
      const float at = origin[axis] * per_pixel_ - low_[axis];
      if (at < 0 || at >= size_[axis]) return {};
      continue;
    }
    const float to_low =
        (static_cast<float>(low()[axis]) - origin[axis] / cell_) /
        direction[axis];
    const float to_high =
        to_low + static_cast<float>(size_[axis]) / direction[axis];
    enter = std::max(enter, std::min(to_low, to_high));
    leave = std::min(leave, std::max(to_low, to_high));
  }
  if (leave <= enter) return {};
  const GridRay line{origin, direction * cell_};
  int first = FloorToInt(enter) + 1;
  int end = FloorToInt(leave) + 1;
  first += StepsOutside({line.At(first), line.step, 0, end - first});
  end = std::min(end, first + GridRay::kMostSteps);
  end -= StepsOutside({line.At(end - 1), -line.step, 0, end - first});
  return {line.At(first), line.step, first, end - first};
}

int Grid::StepsOutside(const GridRay& ray) const {
  Cursor<3> cursor = Follow(ray);
  int steps = 0;
  for (; steps < ray.count && !Holds(Index(cursor)); ++steps) cursor.Advance();
  return steps;
}

}  // namespace eyebake
