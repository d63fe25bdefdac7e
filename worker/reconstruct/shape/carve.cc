#include "worker/reconstruct/shape/carve.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "common/status.h"
#include "worker/reconstruct/shape/carve_table.h"

namespace eyebake {
namespace {

constexpr Degrees kSteepestTilt{85};
constexpr int kMostVoxelsAcross = 4096;
// In voxels. The band around even the thinnest part is wider than this.
constexpr int kCoarseStep = 3;
// Views that all look one way bound nothing along it, so growth must end.
constexpr int kMostDoublings = 2;
constexpr int kRowsAtOnce = 8;

// Depth is noisier than outlines, and is overruled by more pixels.
constexpr float kDepthOutvoted = 0.8f;

struct Footprint {
  void Add(const Footprint& other) {
    low = glm::min(low, other.low);
    high = glm::max(high, other.high);
  }

  glm::ivec2 low{0};
  glm::ivec2 high{0};
};

class Carver {
 public:
  Carver(std::span<const ViewField> fields, const CarveOptions& options)
      : tables_(fields.size()),
        outvoting_{static_cast<int16_t>(kOutlineOutvoted / options.voxel *
                                        kFinePerVoxel),
                   static_cast<int16_t>(kDepthOutvoted / options.voxel *
                                        kFinePerVoxel)} {
    tbb::parallel_for(size_t{0}, fields.size(), [&](size_t i) {
      tables_[i] = CarveTable(fields[i], options.voxel);
    });
    for (size_t i = 0; i < fields.size(); ++i) {
      projectors_.push_back({&tables_[i]});
      if (options.mirror && fields[i].lacks_twin) {
        projectors_.push_back(
            {&tables_[i], -1, 2 * options.mirror->x / options.voxel});
      }
    }
    if (options.lowest) {
      allowed_.low = static_cast<int>(
          std::floor(*options.lowest / options.voxel - 2 * Volume::kBand));
    }
  }

  // The coarse hull: the columns within `radius` that the outlines leave.
  Footprint FindFootprint(int radius) const {
    const Footprint none{glm::ivec2(radius), glm::ivec2(-radius)};
    std::vector<Footprint> rows(2 * radius / kCoarseStep + 1, none);
    tbb::parallel_for(-radius, radius + 1, kCoarseStep, [&](int y) {
      std::vector<Probe> probes(projectors_.size());
      for (int x = -radius; x <= radius; x += kCoarseStep) {
        if (Trim(x, y, probes).empty()) continue;
        rows[(y + radius) / kCoarseStep].Add(
            {glm::ivec2(x, y) - kCoarseStep,
             glm::ivec2(x, y) + kCoarseStep + 1});
      }
    });
    Footprint found = none;
    for (const Footprint& row : rows) found.Add(row);
    return found;
  }

  // Fills `rows`, the first of which is at `first_y`. Going across them in the
  // inner loop keeps the tables' columns in the cache.
  void CarveRows(const Footprint& footprint, int first_y,
                 std::span<Volume::Row> rows) const {
    std::vector<Probe> probes(projectors_.size());
    std::vector<Volume::Level> levels;
    for (int x = footprint.low.x; x < footprint.high.x; ++x) {
      int y = first_y;
      for (Volume::Row& row : rows) {
        const Volume::Extent extent = Trim(x, y++, probes);
        levels.resize(
            std::max<size_t>(levels.size(), extent.size() + kLaneOverrun));
        CarveColumn(probes, extent, outvoting_, levels.data());
        row.Append(extent.low, std::span(levels).first(extent.size()));
      }
    }
  }

 private:
  struct Projector {
    const CarveTable* table;
    // A mirror image finds a column's x at x * side + shift.
    float side = 1;
    float shift = 0;
  };

  // What every outline leaves of a column. Most end after two or three views.
  Volume::Extent Trim(int x, int y, std::span<Probe> probes) const {
    Volume::Extent extent = allowed_;
    for (size_t i = 0; i < projectors_.size(); ++i) {
      const auto [table, side, shift] = projectors_[i];
      const Volume::Extent part =
          table->Locate({(x + 0.5f) * side + shift, y + 0.5f}, probes[i]);
      extent = {std::max(extent.low, part.low),
                std::min(extent.high, part.high)};
      if (extent.empty()) return {};
    }
    return extent;
  }

  std::vector<CarveTable> tables_;
  std::vector<Projector> projectors_;
  Outvoting outvoting_;
  Volume::Extent allowed_{-4 * kMostVoxelsAcross, 4 * kMostVoxelsAcross};
};

// The box grows evenly until the hull no longer touches it.
Footprint GrowFootprint(const Carver& carver, int radius) {
  for (int doublings = 0;; ++doublings, radius *= 2) {
    const Footprint footprint = carver.FindFootprint(radius);
    const glm::ivec2 farthest = glm::max(-footprint.low, footprint.high);
    if (std::max(farthest.x, farthest.y) <= radius ||
        doublings == kMostDoublings || 4 * radius > kMostVoxelsAcross) {
      return footprint;
    }
  }
}

// The same rule for any cameras, a voxel at a time. It is far slower.
Volume CarveVoxels(std::span<const ViewField> fields, glm::vec2 reach,
                   const CarveOptions& options) {
  const float radius = std::max(reach.x, reach.y) * options.voxel;
  const float height = radius / static_cast<float>(Cos(fields[0].camera.tilt));
  const glm::vec3 high(radius, radius, height);
  const glm::vec3 low(-radius, -radius, options.lowest.value_or(-height));
  // The outlines' distances reach a little farther than this.
  const float near = Volume::kBand * options.voxel + 0.7F;
  const auto distance = [&](glm::vec3 point) {
    TwoLargest largest;
    const auto ask = [&](const ViewField& field, glm::vec3 at) {
      largest.Add(field.Clearance(at));
    };
    for (const ViewField& field : fields) {
      ask(field, point);
      if (options.mirror && field.lacks_twin)
        ask(field, options.mirror->Point(point));
      if (largest.second > near) break;
    }
    return std::max(largest.second, largest.first - kOutlineOutvoted);
  };
  // Nearly all of the box is empty, which a coarse pass shows.
  constexpr int kStep = 3;
  const float far = Volume::kBand * kStep * options.voxel;
  const Volume coarse = Volume::FromDistance(
      kStep * options.voxel, low, high,
      [&](glm::vec3 point) { return distance(point) < near ? -far : far; });
  if (coarse.empty()) return Volume(options.voxel, {0, 0}, {});
  const glm::ivec3 first =
      glm::max(kStep * (coarse.low() - 1),
               glm::ivec3(glm::floor(low / options.voxel - Volume::kBand)));
  return Volume::FromColumns(
      options.voxel, first, kStep * (coarse.high() + 1),
      [&](int x, int y, std::span<float> column) {
        for (int i = 0; i < std::ssize(column); i += kStep) {
          const auto centre = [&](int up) {
            return (glm::vec3(x, y, first.z + up) + 0.5F) * options.voxel;
          };
          if (coarse.Sample(centre(i + 1)) >= 0.99F * Volume::kBand) continue;
          for (int up = i; up < i + kStep && up < std::ssize(column); ++up)
            column[up] = distance(centre(up)) / options.voxel;
        }
      });
}

// How far from the pivot the frames reach, in pixels.
glm::vec2 Reach(std::span<const ViewField> fields) {
  glm::vec2 reach(0);
  for (const ViewField& field : fields) {
    const glm::vec2 size(field.outline.width(), field.outline.height());
    reach = glm::max(reach, glm::max(field.pivot, size - field.pivot));
  }
  return reach;
}

}  // namespace

absl::StatusOr<Volume> Carve(std::span<const ViewField> fields,
                             const CarveOptions& options) {
  if (fields.empty()) return Volume(options.voxel, {0, 0}, {});
  const Degrees tilt = fields.front().camera.tilt;
  if (tilt > kSteepestTilt || tilt < -kSteepestTilt) {
    return InvalidArgument(
        "art drawn from {:g} degrees shows too little of its height to carve; "
        "the most is {:g}. Check `tilt`, or set `method = \"relief\"`",
        tilt.value(), kSteepestTilt.value());
  }
  const glm::vec2 reach = Reach(fields) / options.voxel;
  if (const float across = 2 * std::max(reach.x, reach.y);
      !(across <= kMostVoxelsAcross)) {
    return InvalidArgument(
        "the pose is {:.0f} voxels across, and the most is {}. Raise `voxel`, "
        "or check `pivot`",
        across, kMostVoxelsAcross);
  }

  if (std::ranges::any_of(fields, [](const ViewField& field) {
        return field.camera.convergence != 0;
      }))
    return CarveVoxels(fields, reach, options);
  const Carver carver(fields, options);
  const Footprint footprint =
      GrowFootprint(carver, static_cast<int>(reach.x) + 2 * kCoarseStep);
  const int height = std::max(footprint.high.y - footprint.low.y, 0);
  std::vector<Volume::Row> rows(height);
  tbb::parallel_for(0, height, kRowsAtOnce, [&](int first) {
    carver.CarveRows(
        footprint, footprint.low.y + first,
        std::span(rows).subspan(first, std::min(kRowsAtOnce, height - first)));
  });
  return Volume(options.voxel, footprint.low, std::move(rows));
}

}  // namespace eyebake
