// Volume::Sample() for many points on one vertical line, which is far quicker.

#ifndef EYEBAKE_WORKER_MODEL_COLUMN_SAMPLER_H_
#define EYEBAKE_WORKER_MODEL_COLUMN_SAMPLER_H_

#include <algorithm>
#include <vector>

#include "worker/model/volume.h"

namespace eyebake {

class ColumnSampler {
 public:
  // The line passes through `place` of unit space.
  ColumnSampler(const Volume& volume, glm::vec2 place);

  float At(float z) const {
    const float at = std::clamp(z * per_voxel_ - low_, 0.0F,
                                static_cast<float>(distances_.size() - 2));
    const auto below = static_cast<int>(at);
    return glm::mix(distances_[below], distances_[below + 1], at - below);
  }

 private:
  float per_voxel_;
  // The height of the first distance, in voxels.
  float low_;
  // They start and end outside the volume.
  std::vector<float> distances_;
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_COLUMN_SAMPLER_H_
