#include "worker/reconstruct/shape/thin_parts.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "absl/container/flat_hash_map.h"

namespace eyebake {
namespace {

// These are in voxels, or in pixels where those are larger. Points are merged
// in cubes of the first size, must lie no further than the second outside the
// views, and are each given a ball of the third.
constexpr float kGrain = 1.0f;
constexpr float kDoubt = 0.5f;
constexpr float kBallRadius = 0.85f;
// How far past the outlines a ball may reach, in pixels.
constexpr float kTrespass = 0.1f;
// A sheet vanishes from the views that see it edge-on: at less than this
// cosine.
constexpr float kEdgeOn = 0.3f;

using Place = std::array<int, 3>;

// A voxel of some ball.
struct Splat {
  Volume::Level level = Volume::kOutside;
  glm::vec3 normal{0};
};

bool Faces(const ViewField& field, const Measurement& sheet) {
  return std::abs(glm::dot(sheet.normal, field.camera.Ray(sheet.point))) >=
         kEdgeOn;
}

// Two of the views that face it put it further out than `tolerance`.
bool IsRuledOut(std::span<const ViewField> fields, const Measurement& sheet,
                float tolerance) {
  int objections = 0;
  return std::ranges::any_of(fields, [&](const ViewField& field) {
    return Faces(field, sheet) && field.Clearance(sheet.point) > tolerance &&
           ++objections == 2;
  });
}

// The second largest clearance among the outlines that face it.
float OutlineConsensus(std::span<const ViewField> fields,
                       const Measurement& sheet) {
  TwoLargest largest;
  for (const ViewField& field : fields) {
    if (!Faces(field, sheet)) continue;
    largest.Add(field.OutlineClearance(sheet.point));
  }
  return largest.second;
}

// The mean of the points in each cube of side `size`, in the order in which the
// cubes were met.
std::vector<Measurement> Merged(std::span<const Measurement> points,
                                float size) {
  absl::flat_hash_map<Place, int> numbers;
  std::vector<Measurement> sums;
  std::vector<int> counts;
  for (const auto& [point, normal] : points) {
    const glm::ivec3 cube = glm::floor(point / size);
    const auto [entry, is_new] =
        numbers.try_emplace({cube.x, cube.y, cube.z}, sums.size());
    if (is_new) {
      sums.push_back({point, normal});
      counts.push_back(1);
      continue;
    }
    // A sheet is measured from both sides.
    Measurement& sum = sums[entry->second];
    sum.point += point;
    sum.normal += glm::dot(sum.normal, normal) < 0 ? -normal : normal;
    ++counts[entry->second];
  }
  std::vector<Measurement> means;
  for (size_t i = 0; i < sums.size(); ++i) {
    means.push_back({sums[i].point / static_cast<float>(counts[i]),
                     glm::normalize(sums[i].normal)});
  }
  return means;
}

// `centre` and `radius` are in voxels.
void AddBall(glm::vec3 centre, float radius, glm::vec3 normal,
             absl::flat_hash_map<Place, Splat>& splats) {
  const float reach = radius + 1;
  const glm::ivec3 low = glm::ceil(centre - 0.5f - reach);
  const glm::ivec3 high = glm::floor(centre - 0.5f + reach);
  for (int y = low.y; y <= high.y; ++y) {
    for (int x = low.x; x <= high.x; ++x) {
      for (int z = low.z; z <= high.z; ++z) {
        const float distance = glm::distance(glm::vec3(x, y, z) + 0.5f, centre);
        if (distance > reach) continue;
        const Volume::Level level = Volume::LevelOf(distance - radius);
        Splat& splat = splats[{x, y, z}];
        if (level < splat.level) splat = {level, normal};
      }
    }
  }
}

}  // namespace

std::vector<Patch> PatchThinParts(std::span<const ViewField> fields,
                                  std::span<const Measurement> lost,
                                  float voxel) {
  const float scale = std::max(voxel, 1.0f);
  absl::flat_hash_map<Place, Splat> splats;
  for (const Measurement& sheet : Merged(lost, kGrain * scale)) {
    if (IsRuledOut(fields, sheet, kDoubt * scale)) continue;
    AddBall(sheet.point / voxel, kBallRadius * scale / voxel, sheet.normal,
            splats);
  }
  std::vector<Patch> patches;
  patches.reserve(splats.size());
  for (const auto& [place, splat] : splats)
    patches.push_back({{place[0], place[1], place[2]}, splat.level});
  std::ranges::sort(patches, {}, [](const Patch& patch) {
    return std::tuple(patch.voxel.y, patch.voxel.x, patch.voxel.z);
  });

  // The outlines give the parts their edges. A large voxel needs more room.
  const float trespass = kTrespass + (scale - 1) / 2;
  tbb::parallel_for(size_t{0}, patches.size(), [&](size_t i) {
    auto& [at, level] = patches[i];
    if (level > Volume::LevelOf(0.5f)) return;
    const Measurement sheet{(glm::vec3(at) + 0.5f) * voxel,
                            splats.at({at.x, at.y, at.z}).normal};
    const float clearance = OutlineConsensus(fields, sheet);
    level = std::max(level, Volume::LevelOf((clearance - trespass) / voxel));
  });
  return patches;
}

}  // namespace eyebake
