#include "worker/bake/shape/thin_parts.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <tuple>

namespace eyebake {
namespace {

// Both are in voxels, or in pixels where those are larger. The skin reaches
// this far from a point, and this far into what the views call empty.
constexpr float kSkinRadius = 0.9f;
constexpr float kTrespass = 0.5f;

auto Place(const Patch& patch) {
  return std::tuple(patch.voxel.y, patch.voxel.x, patch.voxel.z);
}

// `centre` and `radius` are in voxels.
void AddBall(glm::vec3 centre, float radius, std::vector<Patch>& patches) {
  const float reach = radius + 1;
  const glm::ivec3 low = glm::ceil(centre - 0.5f - reach);
  const glm::ivec3 high = glm::floor(centre - 0.5f + reach);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      for (int z = low.z; z <= high.z; ++z) {
        const float distance = glm::distance(glm::vec3(x, y, z) + 0.5f, centre);
        if (distance > reach) continue;
        patches.push_back({{x, y, z}, Volume::LevelOf(distance - radius)});
      }
    }
  }
}

}  // namespace

std::vector<Patch> PatchThinParts(std::span<const Sight> sights,
                                  std::span<const glm::vec3> lost,
                                  float voxel) {
  const float scale = std::max(voxel, 1.0f);
  std::vector<Patch> patches;
  for (const glm::vec3 point : lost) {
    if (Clearance(sights, point) > kTrespass * scale) continue;
    AddBall(point / voxel, kSkinRadius * scale / voxel, patches);
  }
  std::ranges::sort(patches, {}, [](const Patch& patch) {
    return std::pair(Place(patch), patch.level);
  });
  const auto repeats = std::ranges::unique(patches, {}, &Patch::voxel);
  patches.erase(repeats.begin(), repeats.end());

  tbb::parallel_for(size_t{0}, patches.size(), [&](size_t i) {
    Patch& patch = patches[i];
    const float clearance =
        Clearance(sights, (glm::vec3(patch.voxel) + 0.5f) * voxel);
    patch.level = std::max(
        patch.level, Volume::LevelOf((clearance - kTrespass * scale) / voxel));
  });
  return patches;
}

}  // namespace eyebake
