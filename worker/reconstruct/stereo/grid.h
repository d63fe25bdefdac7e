// A coarse shape as a dense grid, and rays that cross it in fixed point.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_STEREO_GRID_H_
#define EYEBAKE_WORKER_RECONSTRUCT_STEREO_GRID_H_

#include <algorithm>
#include <cstdint>
#include <vector>

#include "common/geometry.h"
#include "worker/model/view.h"
#include "worker/model/volume.h"

namespace eyebake {

// Walks a straight line through a grid.
template <int kAxes>
class Cursor {
 public:
  // Both are in the grid's cells.
  Cursor(glm::vec<kAxes, float> start, glm::vec<kAxes, float> step)
      : at_(start * kOne), step_(step * kOne) {}

  int64_t cell(int axis) const { return at_[axis] >> kBits; }
  void Advance() { at_ += step_; }

 private:
  static constexpr int kBits = 16;
  static constexpr float kOne = 1 << kBits;

  glm::vec<kAxes, int64_t> at_;
  glm::vec<kAxes, int64_t> step_;
};

// A view's ray, in steps of one cell along it.
struct GridRay {
  static constexpr int kMostSteps = 96;

  glm::vec3 At(int i) const { return start + step * static_cast<float>(i); }

  // In unit space. The start is `first` steps past the ray's crossing of z = 0.
  glm::vec3 start{0};
  glm::vec3 step{0};
  int first = 0;
  int count = 0;
};

class Grid {
 public:
  // The hull must not be empty. The grid has a clear border around it.
  explicit Grid(const Volume& hull);

  float cell() const { return cell_; }
  glm::ivec3 low() const { return low_; }
  glm::ivec3 high() const { return low_ + size_; }
  size_t size() const { return levels_.size(); }

  Cursor<3> Follow(const GridRay& ray) const {
    return {ray.start * per_pixel_ - glm::vec3(low_), ray.step * per_pixel_};
  }
  // The index of the cursor's voxel. Just outside the grid, it is that of some
  // voxel of the border.
  size_t Index(const Cursor<3>& cursor) const {
    const size_t index =
        (cursor.cell(1) * size_.x + cursor.cell(0)) * size_.z + cursor.cell(2);
    return std::min(index, levels_.size() - 1);
  }
  // The index of the lowest voxel of a column; the others follow it.
  size_t Column(int x, int y) const { return Offset(x - low_.x, y - low_.y); }
  // From the hull, in cells.
  float Distance(size_t index) const {
    return static_cast<float>(levels_[index]) * (1 / Volume::kLevelsPerVoxel);
  }

  // A voxel within half a cell of the hull may be partly inside it.
  bool Holds(size_t index) const {
    constexpr int kOneCell = Volume::kLevelsPerVoxel;
    return 2 * levels_[index] < kOneCell;
  }

  // One ray for each square cell of the view's frame, cut to its stretch in the
  // hull. Those of clear cells have no steps.
  Image<GridRay> CastRays(const View& view) const;

 private:
  size_t Offset(int x, int y) const {
    return (static_cast<size_t>(y) * size_.x + x) * size_.z;
  }
  GridRay Cast(glm::vec3 origin, glm::vec3 direction) const;
  // How many of its steps a ray takes before the hull holds it.
  int StepsOutside(const GridRay& ray) const;

  float cell_;
  float per_pixel_ = 1 / cell_;
  glm::ivec3 low_;
  glm::ivec3 size_;
  std::vector<Volume::Level> levels_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_STEREO_GRID_H_
