#include "worker/reconstruct/shape/dexels.h"

#include <oneapi/tbb/enumerable_thread_specific.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <utility>

namespace eyebake {
namespace {

// A point looks for its dexel this far above and below, and then this far
// under the surface: in voxels, or in pixels where those are larger.
constexpr float kSlack = 1.0f;
constexpr float kInward = 1.2f;
// Surface that faces further up is seen from both sides, and needs no mirror.
constexpr float kRoof = 0.7f;

// Whether the point lies on a dexel.
[[gnu::always_inline]] inline bool Note(const Dexels& dexels,
                                        const Measurement& measurement,
                                        float per_voxel,
                                        std::span<LowPoint> lowest_seen) {
  const float grain = std::max(per_voxel, 1.0f);
  const glm::vec3 at = measurement.point * per_voxel;
  int dexel = dexels.Holding(at, kSlack * grain);
  if (dexel < 0) {
    dexel = dexels.Holding(at - measurement.normal * (kInward * grain),
                           kSlack * grain);
  }
  if (dexel < 0) return false;
  LowPoint& lowest = lowest_seen[dexel];
  if (at.z <= lowest.height)
    lowest = std::min(lowest, {at.z, measurement.normal.z});
  return true;
}

}  // namespace

Dexels::Dexels(const Volume& volume)
    : low_(volume.low()), high_(volume.high()) {
  const glm::ivec2 extent = high_ - low_;
  first_.resize(extent.x * extent.y + 1);
  // Each row first numbers its own dexels from 0.
  std::vector<std::vector<Volume::Span>> rows(extent.y);
  tbb::parallel_for(0, extent.y, [&](int j) {
    std::vector<Volume::Span> spans;
    for (int i = 0; i < extent.x; ++i) {
      first_[j * extent.x + i] = static_cast<int>(spans.size());
      volume.AppendSpans(low_.x + i, low_.y + j, spans);
    }
    rows[j] = std::move(spans);
  });
  for (int j = 0; j < extent.y; ++j) {
    for (int i = 0; i < extent.x; ++i) first_[j * extent.x + i] += size();
    spans_.insert(spans_.end(), rows[j].begin(), rows[j].end());
  }
  first_.back() = size();
}

LowestPoints FindLowestPoints(const Dexels& dexels,
                              std::span<const ViewField> fields, float voxel,
                              std::optional<Mirror> mirror) {
  LowestPoints points{std::vector<LowPoint>(dexels.size())};
  // A minimum does not depend on which thread saw what.
  tbb::enumerable_thread_specific<std::vector<LowPoint>> lowest(
      points.lowest_seen);
  std::vector<std::vector<Measurement>> lost(fields.size());
  tbb::parallel_for(size_t{0}, fields.size(), [&](size_t i) {
    const std::span<LowPoint> seen = lowest.local();
    const float per_voxel = 1 / voxel;
    // Listed without a branch, since roofs and walls alternate at random.
    std::vector<const Measurement*> walls(fields[i].measured.size() + 1);
    size_t count = 0;
    for (const Measurement& measurement : fields[i].measured) {
      if (!Note(dexels, measurement, per_voxel, seen))
        lost[i].push_back(measurement);
      walls[count] = &measurement;
      count += measurement.normal.z <= kRoof;
    }
    if (!mirror || !fields[i].lacks_twin) return;
    for (const Measurement* wall : std::span(walls).first(count)) {
      Note(dexels,
           {mirror->Point(wall->point), Mirror::Direction(wall->normal)},
           per_voxel, seen);
    }
  });
  for (const std::vector<LowPoint>& part : lowest) {
    std::ranges::transform(points.lowest_seen, part, points.lowest_seen.begin(),
                           std::ranges::min);
  }
  for (const std::vector<Measurement>& part : lost) {
    points.lost.insert(points.lost.end(), part.begin(), part.end());
  }
  return points;
}

}  // namespace eyebake
