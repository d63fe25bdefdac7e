// Turns triangles into a volume.

#ifndef EYEBAKE_WORKER_CORRECT_VOXELIZE_H_
#define EYEBAKE_WORKER_CORRECT_VOXELIZE_H_

#include <array>
#include <span>

#include "worker/model/volume.h"

namespace eyebake {

// In unit space, counter-clockwise seen from outside.
using Triangle = std::array<glm::vec3, 3>;

// The triangles may cross each other and have holes. What is open, or thinner
// than a voxel, becomes a sheet one voxel thick.
Volume Voxelize(std::span<const Triangle> triangles, float voxel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CORRECT_VOXELIZE_H_
