#include "client/plan/memory_estimate.h"

#include <algorithm>

#include "common/byte_size.h"

namespace eyebake {
namespace {

double MeanCovered(const PoseSize& pose) {
  return static_cast<double>(pose.covered_pixels) / std::max(pose.views, 1);
}

}  // namespace

int64_t CalibrateBytes(std::span<const PoseSize> poses) {
  int64_t bytes = 8 * kMebibyte;
  for (const PoseSize& pose : poses) bytes += 2 * pose.layer_bytes;
  return bytes;
}

int64_t PoseBytes(const PoseSize& pose, const PoseSettings& settings,
                  PoseWants wants) {
  return 16 * kMebibyte + 4 * pose.layer_bytes +
         MeanCovered(pose) * (wants.vdb ? 3000 : 2000) /
             (settings.voxel * settings.voxel);
}

int64_t EyeFrameBytes(const PackedUnit& unit) {
  double bytes = 0;
  for (size_t i = 0; i < unit.poses.size(); ++i) {
    bytes += 20 * MeanCovered(unit.poses[i].size) *
             unit.spec.poses[i].settings.eye_headings.size();
  }
  return bytes;
}

int64_t MeshBytes(const PoseSize& pose) {
  return kMebibyte + 100 * MeanCovered(pose);
}

int64_t AssembleBytes(const PackedUnit& unit, const PackedUnit* turret,
                      const Outputs& outputs) {
  int64_t bytes = 16 * kMebibyte + 4 * EyeFrameBytes(unit);
  for (const PackedUnit* part : {&unit, turret}) {
    if (part == nullptr || !outputs.glb) continue;
    for (const PackedPose& pose : part->poses)
      bytes += 3 * MeshBytes(pose.size);
  }
  return bytes;
}

int64_t GameFileBytes(int64_t original_bytes, int64_t eye_frame_bytes) {
  return 16 * kMebibyte + 8 * original_bytes + 4 * eye_frame_bytes;
}

int64_t ShotBytes(const FilmScript& script, int64_t mesh_bytes) {
  return 32 * kMebibyte + int64_t{64} * script.width * script.height +
         2 * mesh_bytes;
}

}  // namespace eyebake
