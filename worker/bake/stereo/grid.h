// A coarse shape as a dense grid, for following many rays quickly.

#ifndef EYEBAKE_WORKER_BAKE_STEREO_GRID_H_
#define EYEBAKE_WORKER_BAKE_STEREO_GRID_H_

#include <vector>

#include "worker/bake/view.h"
#include "worker/bake/volume.h"

namespace eyebake {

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

  // The index of the voxel that holds a point of unit space, or of the nearest.
  size_t Index(glm::vec3 point) const {
    const glm::ivec3 at =
        glm::clamp(glm::ivec3(point * per_pixel_ - glm::vec3(low_)),
                   glm::ivec3(0), size_ - 1);
    return Offset(at.x, at.y) + at.z;
  }
  // The index of the lowest voxel of a column; the others follow it.
  size_t Column(int x, int y) const { return Offset(x - low_.x, y - low_.y); }
  // From the hull, in cells.
  float Distance(size_t index) const {
    return static_cast<float>(levels_[index]) * (1 / Volume::kLevelsPerVoxel);
  }

  // A voxel this near the hull may be partly inside it.
  bool Holds(glm::vec3 point) const { return Distance(Index(point)) < 0.5F; }

  // One ray for each square cell of the view's frame, cut to its stretch in the
  // hull. Those of clear cells have no steps.
  Image<GridRay> CastRays(const View& view) const;

 private:
  size_t Offset(int x, int y) const {
    return (static_cast<size_t>(y) * size_.x + x) * size_.z;
  }
  GridRay Cast(glm::vec3 origin, glm::vec3 direction) const;

  float cell_;
  float per_pixel_ = 1 / cell_;
  glm::ivec3 low_;
  glm::ivec3 size_;
  std::vector<Volume::Level> levels_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_STEREO_GRID_H_
