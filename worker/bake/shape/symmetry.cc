#include "worker/bake/shape/symmetry.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <vector>

namespace eyebake {
namespace {

constexpr int kSamples = 3000;
// How far outside a reflection may fall, in pixels.
constexpr float kTolerance = 1.25f;

struct Tally {
  int tried = 0;
  int matched = 0;
};

// The first clearance past the tolerance, or 0.
float Objection(std::span<const Sight> sights, glm::vec3 point) {
  for (const Sight& sight : sights) {
    const float clearance = sight.Clearance(point);
    if (clearance > kTolerance) return clearance;
  }
  return 0;
}

Tally TryMeasured(const Sight& sight, std::span<const Sight> sights) {
  Tally tally;
  const size_t step = sight.measured.size() * sights.size() / kSamples + 1;
  for (size_t i = 0; i < sight.measured.size(); i += step) {
    if (Objection(sights, sight.measured[i]) > 0) continue;
    ++tally.tried;
    tally.matched += Objection(sights, Reflected(sight.measured[i])) == 0;
  }
  return tally;
}

void TryRay(const Sight& sight, glm::vec2 pixel, std::span<const Sight> sights,
            Tally& tally) {
  const float reach = std::max(sight.outline.width(), sight.outline.height());
  bool meets_hull = false;
  for (float w = -reach; w < reach;) {
    const glm::vec3 point =
        sight.camera.UnitFromFrame({pixel - sight.pivot, w});
    float objection = Objection(sights, point);
    if (objection == 0) {
      meets_hull = true;
      objection = Objection(sights, Reflected(point));
    }
    if (objection == 0) {
      ++tally.matched;
      break;
    }
    w += objection;
  }
  tally.tried += meets_hull;
}

// Only the pixels near the outline can tell.
Tally TryOutline(const Sight& sight, std::span<const Sight> sights) {
  std::vector<glm::vec2> rim;
  for (int y = 0; y < sight.outline.height(); ++y) {
    for (int x = 0; x < sight.outline.width(); ++x) {
      const float distance = sight.outline(x, y);
      if (distance < 0 && distance > -1) rim.emplace_back(x + 0.5f, y + 0.5f);
    }
  }
  Tally tally;
  const size_t step = rim.size() * sights.size() / kSamples + 1;
  for (size_t i = 0; i < rim.size(); i += step) {
    TryRay(sight, rim[i], sights, tally);
  }
  return tally;
}

}  // namespace

float MeasureSymmetry(std::span<const Sight> sights) {
  std::vector<Tally> tallies(sights.size());
  tbb::parallel_for(size_t{0}, sights.size(), [&](size_t i) {
    tallies[i] = sights[i].measured.empty() ? TryOutline(sights[i], sights)
                                            : TryMeasured(sights[i], sights);
  });
  Tally all;
  for (const Tally& tally : tallies) {
    all.tried += tally.tried;
    all.matched += tally.matched;
  }
  return all.tried == 0 ? 0 : static_cast<float>(all.matched) / all.tried;
}

}  // namespace eyebake
