// A shape as dexels (van Hook, 1986): the stretches of its upright columns that
// are inside.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_DEXELS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_DEXELS_H_

#include <limits>
#include <optional>
#include <ranges>
#include <span>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/model/view.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {

// Dexels are numbered row by row, and within a column from below.
class Dexels {
 public:
  explicit Dexels(const Volume& volume);

  int size() const { return static_cast<int>(spans_.size()); }
  const Volume::Span& operator[](int dexel) const { return spans_[dexel]; }

  // The numbers of a column's dexels.
  std::ranges::iota_view<int, int> At(int x, int y) const {
    if (x < low_.x || y < low_.y || x >= high_.x || y >= high_.y) return {};
    const int column = (y - low_.y) * (high_.x - low_.x) + (x - low_.x);
    return {first_[column], first_[column + 1]};
  }

  // Calls `visit(column, dexel)` for each, in order.
  template <typename Visitor>
  void ForEach(Visitor visit) const {
    for (int y = low_.y; y < high_.y; ++y) {
      for (int x = low_.x; x < high_.x; ++x) {
        for (const int dexel : At(x, y)) visit(glm::ivec2(x, y), dexel);
      }
    }
  }

  // The dexel that holds a point, which is in voxels, or that ends within
  // `slack` above or below it. -1 if there is none.
  int Holding(glm::vec3 point, float slack) const {
    for (const int dexel : At(FloorToInt(point.x), FloorToInt(point.y))) {
      if (point.z > spans_[dexel].top + slack) continue;
      return point.z >= spans_[dexel].bottom - slack ? dexel : -1;
    }
    return -1;
  }

 private:
  glm::ivec2 low_;
  glm::ivec2 high_;
  std::vector<int> first_;
  std::vector<Volume::Span> spans_;
};

// A dexel's lowest measured point.
struct LowPoint {
  // In voxels.
  float height = std::numeric_limits<float>::infinity();
  // The z of its normal.
  float upward = 0;

  friend auto operator<=>(LowPoint, LowPoint) = default;
};

struct LowestPoints {
  // One per dexel.
  std::vector<LowPoint> lowest_seen;
  // The points that the carve left no voxel for.
  std::vector<Measurement> lost;
};

// With a `mirror`, a point's image counts as seen where it falls on a dexel.
LowestPoints FindLowestPoints(const Dexels& dexels,
                              std::span<const ViewField> fields, float voxel,
                              std::optional<Mirror> mirror);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_DEXELS_H_
