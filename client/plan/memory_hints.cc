// The factors are fitted to measured peaks, of drawn and real art
// from 20 to 400 px. `./dev bench memory` shows how well they hold.

#include "client/plan/memory_hints.h"

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>

#include "common/byte_size.h"
#include "common/wire/ports.h"
#include "proto/job.pb.h"

namespace eyebake {
namespace {

// The code that any job pages in, and its small change.
constexpr double kLeastBytes = 5 * kMebibyte;

void Fixed(double bytes, v1::Node& node) {
  node.mutable_memory()->set_estimate_bytes(static_cast<int64_t>(bytes));
}

// For the largest `size` among the node's sources.
v1::MemoryHint::Term& Per(std::string_view size, double bytes, v1::Node& node) {
  v1::MemoryHint::Term& term = *node.mutable_memory()->add_terms();
  term.set_size(std::string(size));
  term.set_bytes_each(bytes);
  return term;
}

}  // namespace

void HintCalibrate(std::span<const PoseSize> poses, v1::Node& node) {
  double bytes = kLeastBytes;
  for (const PoseSize& pose : poses) bytes += 2.2 * pose.layer_bytes;
  if (!poses.empty()) bytes += (poses[0].has_depth ? 8 : 4) * poses[0].pixels;
  Fixed(bytes, node);
}

void HintReconstruct(const PoseSize& pose, const ShapeSettings& settings,
                     v1::Node& node) {
  const double frame = 1.0 * pose.pixels / std::max(pose.views, 1);
  const double outline = 1.0 * pose.covered_pixels / std::max(pose.views, 1) /
                         (settings.voxel * settings.voxel);
  // The prior's memory follows the voxels that it is shown, up to its limit.
  const double bulk = outline * std::sqrt(outline);
  const double solid =
      pose.views <= 1 ? std::min(600 * bulk, 24e6) + 700 * outline
      : pose.has_depth
          ? std::min(400 * bulk, 9e6)
          : 290 * frame + 4700 * std::sqrt(frame) + std::min(280 * bulk, 140e6);
  Fixed(kLeastBytes + 2 * kMebibyte + 25 * pose.pixels + 430 * outline + solid,
        node);
}

void HintSurvey(v1::Node& node) {
  Fixed(kLeastBytes, node);
  Per(port::size::kSurface, 90, node);
  Per(port::size::kTexels, 8, node);
}

void HintCorrect(int64_t correction_bytes, v1::Node& node) {
  Fixed(kLeastBytes + 4 * kMebibyte + 6.0 * correction_bytes, node);
  Per(port::size::kSurface, 250, node);
  Per(port::size::kTexels, 60, node);
}

void HintDraw(const DrawSettings& settings, v1::Node& node) {
  const double scale = settings.CameraAt(Degrees()).scale;
  Fixed(kLeastBytes, node);
  Per(port::size::kSurface, 60, node);
  Per(port::size::kTexels, 25, node);
  Per(port::size::kCanvas,
      scale * scale * (100 + 8.0 * settings.eye_headings.size()), node);
}

void HintExport(const ExportMemory& memory, v1::Node& node) {
  Fixed(memory.fixed, node);
  Per(port::size::kTexels, 20, node);
  Per(port::size::kSurface, memory.per_surface_point, node);
  Per(port::size::kInside, memory.per_inside_voxel, node);
}

void HintAssemble(const PackedUnit& unit, const Outputs& outputs,
                  v1::Node& node) {
  Fixed(kLeastBytes + 8000.0 * unit.poses.size(), node);
  Per(port::size::kFrames, 16, node);
  Per(port::size::kRow, 4, node);
  Per(port::size::kMesh, 2, node);
  if (!HasOutput(outputs, "atlas")) return;
  v1::MemoryHint::Term& page = Per(port::size::kFrames, 4.5, node);
  page.set_summed(true);
  page.set_max_bytes(64 * kMebibyte);
}

// Counted, not fitted: the file and the frames are each held in several forms.
void HintGameFile(int64_t original_bytes, int enlargement, v1::Node& node) {
  Fixed(kLeastBytes + 4.0 * original_bytes, node);
  Per(port::size::kFrames, 20.0 * enlargement, node).set_summed(true);
}

void HintShot(const FilmScript& script, const FilmScene& scene,
              v1::Node& node) {
  size_t actors = 0;
  for (const FilmPicture& picture : script.pictures)
    actors += picture.actors.size() + picture.effects.size();
  Fixed(13 * kMebibyte + MemoryFor(scene) +
            21.0 * script.width * script.height +
            3.0 * sizeof(FilmActor) * actors,
        node);
  Per(port::size::kMesh, 3.6, node).set_summed(true);
}

}  // namespace eyebake
