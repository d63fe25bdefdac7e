#include "worker/reconstruct/wreck.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace eyebake {
namespace {

// The lowest layer of voxels that is nearly as large as any.
int WidestLayer(const Volume& volume) {
  constexpr double kNearly = 0.95;
  const glm::ivec3 low = volume.low();
  std::vector<float> distances(volume.high().z - low.z);
  std::vector<int> areas(distances.size());
  for (int y = low.y; y < volume.high().y; ++y) {
    for (int x = low.x; x < volume.high().x; ++x) {
      volume.ReadColumn(x, y, low.z, distances);
      for (size_t z = 0; z < areas.size(); ++z) areas[z] += distances[z] < 0;
    }
  }
  const double least = kNearly * std::ranges::max(areas);
  const auto widest =
      std::ranges::find_if(areas, [&](int area) { return area >= least; });
  return low.z + static_cast<int>(widest - areas.begin());
}

// Its outlines take in some of the cloud below it, which the carve makes into a
// keel. A wreck lies flat, so it is widest on the ground.
void CutAtGround(Reconstruction& wreck) {
  Volume& volume = wreck.pose.models[0].volume;
  const int floor = WidestLayer(volume);
  const glm::ivec3 low = volume.low();
  volume = Volume::FromColumns(
      volume.voxel(), low, volume.high(),
      [&](int x, int y, std::span<float> distances) {
        volume.ReadColumn(x, y, low.z, distances);
        float below = static_cast<float>(floor - low.z) - 0.5F;
        for (float& distance : distances)
          distance = std::max(distance, std::min(below--, Volume::kBand));
      });
  wreck.facts.ground = static_cast<float>(floor) * volume.voxel();
}

}  // namespace

Reconstruction MakeWreck(CleanArt art, ShapeRequest request,
                         BodyMaker make_body) {
  const bool mirrored =
      art.mirrored || (request.settings.mirror && art.frames.size() > 1);
  if (art.distinct.size() >= kFewestTurntableViews) {
    request.settings.method = Method::kHull;
    absl::StatusOr<Reconstruction> wreck = make_body(std::move(art), request);
    if (wreck.ok() && !wreck->pose.models[0].volume.empty()) {
      // Its outlines are our own guess, so their faults need no person.
      wreck->facts.warnings.clear();
      CutAtGround(*wreck);
      return *std::move(wreck);
    }
  }
  return {{.method = Method::kRelief},
          {.models = {Model()}, .first_drawn = 1, .mirrored = mirrored}};
}

}  // namespace eyebake
