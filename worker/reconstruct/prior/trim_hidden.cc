#include "worker/reconstruct/prior/trim_hidden.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "common/stopwatch.h"
#include "worker/model/column_sampler.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/prior/network.h"
#include "worker/reconstruct/prior/voxel_set.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

// Of the small copy: about a figure 50 px tall.
constexpr float kVoxels = 12'000;
constexpr size_t kMostTrimmingViews = 9;
// In its pixels: how far past the prior's surface it is believed.
constexpr float kSlack = 0.3F;
// In pixels: the least thickness behind a measured point.
constexpr float kShell = 1.5F;

// The art's pixels to one of the copy's.
int StepFor(const Volume& volume) {
  std::vector<Volume::Span> spans;
  for (int y = volume.low().y; y < volume.high().y; ++y) {
    for (int x = volume.low().x; x < volume.high().x; ++x)
      volume.AppendSpans(x, y, spans);
  }
  float inside = 0;
  for (const auto [bottom, top] : spans) inside += top - bottom;
  inside *= volume.voxel() * volume.voxel() * volume.voxel();
  int step = 1;
  while (inside > kVoxels * step * step * step) ++step;
  return step;
}

// Negative if some view shows a surface at the point or just before it.
float ShellDistance(std::span<const View> views, glm::vec3 point,
                    float thickness) {
  float least = std::numeric_limits<float>::max();
  for (const View& view : views) {
    const glm::vec3 seen = view.camera.FrameFromUnit(point);
    const int x = FloorToInt(seen.x + view.frame.pivot.x);
    const int y = FloorToInt(seen.y + view.frame.pivot.y);
    if (!view.depth.Contains(x, y)) continue;
    // Unknown depth is NaN, and fails the comparison.
    const float behind = seen.z - view.depth(x, y);
    if (behind > -2 * thickness) least = std::min(least, behind - thickness);
    if (least < -thickness / 2) return -thickness * Volume::kBand;
  }
  return least;
}

// Only what hangs under something that stays is trimmed, and only where that is
// much of the column. The engine's own rule guesses a thick belly better.
void TrimColumn(std::span<float> column, auto trimmed_at) {
  constexpr float kLeastShare = 0.15F;
  constexpr float kFullShare = 0.35F;
  std::vector<float> trimmed(column.begin(), column.end());
  float inside = 0;
  float removed = 0;
  // A wire is all surface, and too thin for the small copy.
  bool is_bulky = false;
  for (int i = std::ssize(column) - 1; i >= 0; --i) {
    is_bulky |= column[std::max(i - 1, 0)] < -1;
    if (column[i] >= 1 || !is_bulky) continue;
    const float distance = trimmed_at(i);
    if (inside == 0 && distance >= 0) continue;
    trimmed[i] = distance;
    inside += column[i] < 0 ? 1 : 0;
    removed += column[i] < 0 && distance >= 0 ? 1 : 0;
  }
  if (removed == 0) return;
  const float trust =
      glm::smoothstep(kLeastShare, kFullShare, removed / inside);
  for (size_t i = 0; i < column.size(); ++i)
    column[i] = glm::mix(column[i], trimmed[i], trust);
}

// Each column is trimmed alone, which leaves steps between them.
Volume Smoothed(const Volume& trimmed, const Volume& carved) {
  return Volume::FromColumns(
      carved.voxel(), carved.low(), carved.high(),
      [&](int x, int y, std::span<float> column) {
        const Volume::Extent extent = carved.ColumnExtent(x, y);
        if (extent.empty()) return;
        column = column.subspan(extent.low - carved.low().z, extent.size());
        carved.ReadColumn(x, y, extent.low, column);
        std::vector<float> sums(column.size() + 2);
        std::vector<float> own(sums.size());
        trimmed.ReadColumn(x, y, extent.low - 1, own);
        if (std::ranges::equal(column,
                               std::span(own).subspan(1, column.size())))
          return;
        for (int i = 0; i < 9; ++i) {
          trimmed.ReadColumn(x + i % 3 - 1, y + i / 3 - 1, extent.low - 1, own);
          const float weight =
              (i % 3 == 1 ? 0.5F : 0.25F) * (i / 3 == 1 ? 0.5F : 0.25F);
          for (size_t z = 0; z < own.size(); ++z) sums[z] += weight * own[z];
        }
        trimmed.ReadColumn(x, y, extent.low - 1, own);
        for (size_t z = 0; z < column.size(); ++z) {
          if (own[z + 1] > column[z])
            column[z] = std::max(column[z],
                                 (sums[z] + 4 * sums[z + 1] + sums[z + 2]) / 6);
        }
      });
}

}  // namespace

Volume TrimHidden(std::span<const View> views, const Shape& shape,
                  bool floats) {
  const StageTimer timer("prior");
  const Volume& carved = shape.volume;
  const int step = StepFor(carved);
  const auto scale = static_cast<float>(step);
  std::vector<View> copies;
  for (size_t i = 0; i < views.size();
       i += StrideFor(views.size(), kMostTrimmingViews)) {
    const Camera& camera = views[i].camera;
    copies.push_back(
        {{camera.heading, camera.tilt, 1, camera.convergence * scale},
         Shrunk(views[i].frame, step)});
  }
  const float voxel = carved.voxel();
  Shape small{Volume::FromDistance(1, glm::vec3(carved.low()) * voxel / scale,
                                   glm::vec3(carved.high()) * voxel / scale,
                                   [&](glm::vec3 point) {
                                     return carved.Sample(point * scale);
                                   }),
              shape.symmetry, shape.mirror};
  if (small.mirror) small.mirror->x /= scale;
  const Evidence evidence =
      GatherEvidence(copies, {small, small.volume, floats}, 20 * kVoxels);
  if (evidence.voxels.empty()) return carved;
  std::vector<float> distances = PredictOccupancy(evidence, Prior::kTurntable);
  for (float& value : distances) value = -value / kLogitsPerPixel - kSlack;
  const Volume likely = VoxelSet(evidence.voxels).ToVolume(distances);

  const Volume trimmed = Volume::FromColumns(
      voxel, carved.low(), carved.high(),
      [&](int x, int y, std::span<float> column) {
        const Volume::Extent extent = carved.ColumnExtent(x, y);
        if (extent.empty()) return;
        column = column.subspan(extent.low - carved.low().z, extent.size());
        carved.ReadColumn(x, y, extent.low, column);
        const ColumnSampler line(likely,
                                 (glm::vec2(x, y) + 0.5F) * voxel / scale);
        TrimColumn(column, [&](int i) {
          const glm::vec3 point =
              (glm::vec3(x, y, extent.low + i) + 0.5F) * voxel;
          const float unlikely = line.At(point.z / scale) * (scale / voxel);
          if (unlikely <= std::max(column[i], -1.0F)) return column[i];
          return std::max(
              column[i],
              std::min(unlikely, ShellDistance(views, point,
                                               kShell * std::max(voxel, 1.0F)) /
                                     voxel));
        });
      });
  return Smoothed(trimmed, carved);
}

}  // namespace eyebake
