// The factors are least-squares fits to measured peaks, of drawn and real art
// from 20 to 400 px. `./dev bench memory` shows how well they hold.

#include "client/plan/memory_estimate.h"

#include <algorithm>
#include <cmath>

#include "common/byte_size.h"

namespace eyebake {
namespace {

// The code that any job pages in, and its small change.
constexpr double kLeastBytes = 3.4 * kMebibyte;

double PerView(int64_t pixels, const PoseSize& pose) {
  return static_cast<double>(pixels) / std::max(pose.views, 1);
}

// Lowering the camera makes a tall unit taller, and a flat one flatter.
double EyePixels(const PoseSize& pose, const PoseSettings& settings) {
  const double tallness =
      std::min(pose.height / std::max<double>(pose.width, 1), 2.5);
  return PerView(pose.pixels, pose) * (0.15 + 0.85 * tallness) *
         settings.eye_headings.size();
}

// The surface of the shape, give or take a factor, in voxels.
double Surface(const PoseSize& pose, const PoseSettings& settings) {
  return PerView(pose.covered_pixels, pose) / (settings.voxel * settings.voxel);
}

double ShapeBytes(const PoseSize& pose, double surface, bool wants_model) {
  // A relief has a volume only if it is exported.
  if (pose.views <= 1) return wants_model ? 615 * surface : 0;
  const double frame = PerView(pose.pixels, pose);
  const double stereo = 290 * frame + 4700 * std::sqrt(frame);
  return 430 * surface + (pose.has_depth ? 0 : stereo);
}

// The peak while the grids are written, when the frames are gone.
double VdbBytes(const PoseSize& pose, double surface) {
  return 17 * kMebibyte + 20 * pose.pixels + 1330 * surface +
         (pose.has_depth ? 0 : 120 * PerView(pose.pixels, pose));
}

}  // namespace

int64_t CalibrateBytes(std::span<const PoseSize> poses) {
  double bytes = kLeastBytes;
  for (const PoseSize& pose : poses) bytes += 2.2 * pose.layer_bytes;
  if (!poses.empty()) bytes += (poses[0].has_depth ? 8 : 4) * poses[0].pixels;
  return bytes;
}

int64_t PoseBytes(const PoseSize& pose, const PoseSettings& settings,
                  PoseWants wants) {
  const double surface = Surface(pose, settings);
  double bytes =
      kLeastBytes + 0.7 * kMebibyte + 25 * pose.pixels +
      ShapeBytes(pose, surface, wants.mesh || wants.vdb || wants.vox);
  if (wants.frames) bytes += 10.5 * EyePixels(pose, settings);
  if (wants.mesh) bytes += 1.1 * kMebibyte + 55 * surface;
  // It alone is solid.
  if (wants.vox) bytes += 3.5 * surface * std::sqrt(surface);
  return std::max(bytes, wants.vdb ? VdbBytes(pose, surface) : 0);
}

int64_t EyeFrameBytes(const PackedUnit& unit) {
  double pixels = 0;
  for (size_t i = 0; i < unit.poses.size(); ++i) {
    pixels += EyePixels(unit.poses[i].size, unit.spec.poses[i].settings);
  }
  return 16 * pixels;
}

int64_t MeshBytes(const PoseSize& pose) {
  const double covered = PerView(pose.covered_pixels, pose);
  return 7500 * std::sqrt(covered) + (pose.views <= 1 ? 90 * covered : 0);
}

int64_t AssembleBytes(const PackedUnit& unit, const PackedUnit* turret,
                      const Outputs& outputs) {
  double bytes = kLeastBytes;
  if (outputs.eye || outputs.atlas || outputs.anim || outputs.report) {
    bytes += EyeFrameBytes(unit);
  }
  for (const PackedPose& pose : unit.poses) {
    if (outputs.report) bytes += 10 * pose.size.pixels;
  }
  for (const PackedUnit* part : {&unit, turret}) {
    if (part == nullptr || !outputs.glb) continue;
    for (const PackedPose& pose : part->poses)
      bytes += 2 * MeshBytes(pose.size);
  }
  return bytes;
}

// Counted, not fitted: the file and the frames are each held in several forms.
int64_t GameFileBytes(int64_t original_bytes, int64_t eye_frame_bytes) {
  return kLeastBytes + 4 * original_bytes + 2 * eye_frame_bytes;
}

int64_t ShotBytes(const FilmScript& script, int64_t mesh_bytes) {
  size_t actors = 0;
  for (const FilmPicture& picture : script.pictures)
    actors += picture.actors.size();
  return 13 * kMebibyte + 17.0 * script.width * script.height +
         3.6 * mesh_bytes + 3 * sizeof(FilmActor) * actors;
}

}  // namespace eyebake
