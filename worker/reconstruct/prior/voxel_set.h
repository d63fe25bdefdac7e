// Some voxels of a grid, which can be found by their place.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PRIOR_VOXEL_SET_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PRIOR_VOXEL_SET_H_

#include <span>
#include <vector>

#include "common/geometry.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/prior/convolve.h"

namespace eyebake {

// They are numbered in the order in which they first come. There must be one.
class VoxelSet {
 public:
  explicit VoxelSet(std::span<const glm::ivec3> voxels) : low_(voxels[0]) {
    glm::ivec3 high = low_;
    for (const glm::ivec3 voxel : voxels) {
      low_ = glm::min(low_, voxel);
      high = glm::max(high, voxel);
    }
    size_ = high - low_ + 1;
    numbers_.assign(static_cast<size_t>(size_.x) * size_.y * size_.z, -1);
    for (const glm::ivec3 voxel : voxels) {
      int& number = numbers_[Offset(voxel - low_)];
      if (number >= 0) continue;
      number = static_cast<int>(voxels_.size());
      voxels_.push_back(voxel);
    }
  }

  VoxelSet Coarser() const {
    std::vector<glm::ivec3> parents = voxels_;
    for (glm::ivec3& voxel : parents) voxel >>= 1;
    return VoxelSet(parents);
  }

  // `find(voxel, tap)` gives what lies under each of `count` taps.
  Taps Connect(int count, auto find) const {
    Taps taps(count, static_cast<int>(voxels_.size()));
    for (int i = 0; i < taps.height(); ++i) {
      for (int tap = 0; tap < count; ++tap)
        taps(tap, i) = find(voxels_[i], tap);
    }
    return taps;
  }

  // With a distance for each of them, and all other voxels outside.
  Volume ToVolume(std::span<const float> distances) const {
    return Volume::FromColumns(
        1, low(), high(), [&](int x, int y, std::span<float> column) {
          for (int i = 0; i < std::ssize(column); ++i) {
            if (const int number = Find({x, y, low_.z + i}); number >= 0)
              column[i] = distances[number];
          }
        });
  }

  // -1 if it has no such voxel.
  int Find(glm::ivec3 voxel) const {
    const glm::uvec3 at = voxel - low_;
    return glm::all(glm::lessThan(at, glm::uvec3(size_))) ? numbers_[Offset(at)]
                                                          : -1;
  }

  size_t size() const { return voxels_.size(); }
  glm::ivec3 operator[](size_t number) const { return voxels_[number]; }
  // The box that holds them.
  glm::ivec3 low() const { return low_; }
  glm::ivec3 high() const { return low_ + size_; }

 private:
  size_t Offset(glm::ivec3 at) const {
    return (static_cast<size_t>(at.y) * size_.x + at.x) * size_.z + at.z;
  }

  glm::ivec3 low_;
  glm::ivec3 size_;
  std::vector<int> numbers_;
  std::vector<glm::ivec3> voxels_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PRIOR_VOXEL_SET_H_
