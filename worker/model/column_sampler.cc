#include "worker/model/column_sampler.h"

#include "worker/model/pixels.h"

namespace eyebake {

ColumnSampler::ColumnSampler(const Volume& volume, glm::vec2 place)
    : per_voxel_(1 / volume.voxel()),
      low_(volume.low().z - 0.5F),
      distances_(volume.high().z - volume.low().z + 3) {
  const glm::vec2 at = place / volume.voxel() - 0.5F;
  const glm::ivec2 corner(FloorToInt(at.x), FloorToInt(at.y));
  std::vector<Volume::Level> levels(distances_.size());
  for (int i = 0; i < 4; ++i) {
    const glm::ivec2 step(i % 2, i / 2);
    const glm::vec2 share = glm::abs(glm::vec2(corner + 1 - step) - at);
    const float weight = share.x * share.y / Volume::kLevelsPerVoxel;
    if (weight == 0) continue;
    volume.ReadLevels(corner.x + step.x, corner.y + step.y, volume.low().z - 1,
                      levels);
    for (size_t z = 0; z < levels.size(); ++z)
      distances_[z] += weight * levels[z];
  }
}

}  // namespace eyebake
