// The factors are least-squares fits to measured peaks, of drawn and real art
// from 20 to 1,500 px. `./dev bench estimates` shows how well they hold on
// other art.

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

// The code that a job pages in, and its small allocations; and the same for a
// job that has next to nothing to do.
constexpr double kLeastBytes = 4.8e6;
constexpr double kTrivialBytes = 2.5e6;

struct ExportMemory {
  std::string_view output;
  // In full from `enough` points of the surface.
  double fixed = 0;
  double enough = 0;
  double per_texel = 0;
  double per_surface_point = 0;
  double per_inside_voxel = 0;
  // For each of the first few points of the surface.
  double more_if_small = 0;
};

// The last also serves any output that has no row.
constexpr ExportMemory kExports[] = {{"vdb", 17.8e6, 500, 4, 405},
                                     {"glb", 5.4e6, 1000, 19, 122, 0, 290},
                                     {"vox", 6e6, 1000, 20, 30, 10},
                                     {"figure", 9e6, 1000, 20, 100}};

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

// The job is trivial until `size` reaches `enough`.
void FixedFrom(std::string_view size, double enough, double bytes,
               v1::Node& node) {
  Fixed(kTrivialBytes, node);
  Per(size, (bytes - kTrivialBytes) / enough, node)
      .set_max_bytes(bytes - kTrivialBytes);
}

}  // namespace

void HintCalibrate(std::span<const PoseSize> poses, v1::Node& node) {
  const PoseSize& first = poses.front();
  double layers = 0;
  for (const PoseSize& pose : poses) layers += pose.layer_bytes;
  const double pixels = first.pixels;
  double work = 0;
  if (first.views <= 1) {
    work = first.has_depth ? 5.4 * layers + 8'000 * std::sqrt(pixels)
                           : 15'000 * std::sqrt(pixels);
  } else if (first.has_depth) {
    work = 2.4 * layers + 17 * pixels;
  } else {
    work = 0.4e6 + 2.6 * layers + 5.9 * pixels + 3.4 * pixels / first.views;
  }
  Fixed(kLeastBytes + work, node);
}

void HintSettled(v1::Node& node) {
  Per(port::size::kUnsettled, node.memory().estimate_bytes() - kTrivialBytes,
      node)
      .set_input(std::string(port::kOwn).append(port::kTilt));
  Fixed(kTrivialBytes, node);
}

void HintReconstruct(const PoseSize& pose, const ShapeSettings& settings,
                     bool is_corpse, v1::Node& node) {
  const double outline = 1.0 * pose.covered_pixels / std::max(pose.views, 1) /
                         (settings.voxel * settings.voxel);
  // The prior's memory follows the voxels that it is shown, up to its limits.
  const double bulk = outline * std::sqrt(outline);
  const double shrunk = std::min(bulk, 1e5);
  const double unshrunk = bulk < 5e5 ? bulk : 0;
  const double pixels = pose.pixels;
  double bytes = 0;
  if (is_corpse) {
    bytes = 1.7e6 + 740 * outline + 33'000 * std::sqrt(pixels) +
            84 * std::min(bulk, 1e4);
  } else if (pose.views <= 1) {
    bytes = pose.has_depth ? 96 * pixels + 845 * outline + 140 * shrunk
                           : 370 * outline + 340 * shrunk;
  } else if (pose.has_depth) {
    bytes = 5.8e6 + 33.5 * pixels + 740 * outline +
            530 * std::min(pixels / pose.views, 1e4);
  } else {
    bytes = 6.2e6 + 740 * outline + 180 * shrunk + 160 * unshrunk;
    // Few views, or ones that disagree, leave a hull far larger than any
    // outline.
    const double frame = pixels / pose.views;
    const double voxels = std::min(frame * std::sqrt(frame), 300e3);
    node.mutable_memory()->set_worst_bytes(
        static_cast<int64_t>(2 * kLeastBytes + 650 * voxels));
  }
  Fixed(std::max(bytes, kLeastBytes), node);
}

void HintSurvey(v1::Node& node) {
  FixedFrom(port::size::kExportedSurface, 3000, 5.9e6, node);
  Per(port::size::kExportedSurface, 77, node);
  Per(port::size::kExportedTexels, 9, node);
}

void HintCorrect(int64_t correction_bytes, v1::Node& node) {
  Fixed(kLeastBytes + 4 * kMebibyte + 6.0 * correction_bytes, node);
  Per(port::size::kSurface, 250, node);
  Per(port::size::kTexels, 60, node);
}

void HintDraw(const DrawSettings& settings, v1::Node& node) {
  const double scale = settings.CameraAt(Degrees()).scale;
  FixedFrom(port::size::kSurface, 1500, kLeastBytes, node);
  Per(port::size::kSurface, 50, node);
  Per(port::size::kTexels, 25, node);
  Per(port::size::kBand, 3.9, node);
  Per(port::size::kCanvas,
      scale * scale * (80 + 8.9 * settings.eye_headings.size()), node);
}

void HintExport(std::string_view output, v1::Node& node) {
  const ExportMemory& memory =
      *std::ranges::find(std::begin(kExports), std::end(kExports) - 1, output,
                         &ExportMemory::output);
  FixedFrom(port::size::kExportedSurface, memory.enough, memory.fixed, node);
  Per(port::size::kExportedTexels, memory.per_texel, node);
  Per(port::size::kExportedSurface, memory.per_surface_point, node);
  Per(port::size::kInside, memory.per_inside_voxel, node);
  // A small unit's textures are finer, and a mesh is simplified in slabs.
  constexpr double kSmallSurface = 60'000;
  if (memory.more_if_small > 0) {
    Per(port::size::kExportedSurface, memory.more_if_small, node)
        .set_max_bytes(memory.more_if_small * kSmallSurface);
  }
}

void HintAssemble(const PackedUnit& unit, const Outputs& outputs,
                  v1::Node& node) {
  int64_t pixels = 0;
  for (const PackedPose& pose : unit.poses)
    pixels = std::max(pixels, pose.size.pixels);
  Fixed(kLeastBytes + 8000.0 * unit.poses.size() + 4 * pixels, node);
  Per(port::size::kRow, 4.2, node);
  Per(port::size::kMesh, 2.7, node);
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
