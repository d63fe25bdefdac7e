// A shape as upright pillars: the stretches of its columns that are inside.

#ifndef EYEBAKE_WORKER_BAKE_SHAPE_PILLARS_H_
#define EYEBAKE_WORKER_BAKE_SHAPE_PILLARS_H_

#include <ranges>
#include <vector>

#include "worker/bake/views/pixels.h"
#include "worker/bake/volume.h"

namespace eyebake {

// Pillars are numbered row by row, and within a column from below.
class Pillars {
 public:
  explicit Pillars(const Volume& volume);

  int size() const { return static_cast<int>(spans_.size()); }
  const Volume::Span& operator[](int pillar) const { return spans_[pillar]; }

  // The numbers of a column's pillars.
  std::ranges::iota_view<int, int> At(int x, int y) const {
    if (x < low_.x || y < low_.y || x >= high_.x || y >= high_.y) return {};
    const int column = (y - low_.y) * (high_.x - low_.x) + (x - low_.x);
    return {first_[column], first_[column + 1]};
  }

  // Calls `visit(column, pillar)` for each, in order.
  template <typename Visitor>
  void ForEach(Visitor visit) const {
    for (int y = low_.y; y < high_.y; ++y) {
      for (int x = low_.x; x < high_.x; ++x) {
        for (const int pillar : At(x, y)) visit(glm::ivec2(x, y), pillar);
      }
    }
  }

  // The pillar that holds a point, which is in voxels, or that ends within
  // `slack` above or below it. -1 if there is none.
  int Holding(glm::vec3 point, float slack) const {
    for (const int pillar : At(FloorToInt(point.x), FloorToInt(point.y))) {
      if (point.z > spans_[pillar].top + slack) continue;
      return point.z >= spans_[pillar].bottom - slack ? pillar : -1;
    }
    return -1;
  }

 private:
  glm::ivec2 low_;
  glm::ivec2 high_;
  std::vector<int> first_;
  std::vector<Volume::Span> spans_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_SHAPE_PILLARS_H_
