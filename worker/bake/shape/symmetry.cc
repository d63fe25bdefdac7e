#include "worker/bake/shape/symmetry.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace eyebake {
namespace {

constexpr int kTrials = 1500;
// How far outside a reflection may fall, in pixels.
constexpr float kTolerance = 1.0f;

constexpr float kOnAxis = 0.25f;

struct Tally {
  int tried = 0;
  int matched = 0;
};

// The first clearance past the tolerance, or 0.
float Objection(std::span<const Sight> sights, glm::vec3 point) {
  for (const Sight& sight : sights) {
    const float clearance = sight.OutlineClearance(point);
    if (clearance > kTolerance) return clearance;
  }
  return 0;
}

// One view's depth may be noise; two that agree are believed.
bool IsRuledOut(std::span<const Sight> sights, glm::vec3 point) {
  int objections = 0;
  return std::ranges::any_of(sights, [&](const Sight& sight) {
    return sight.Clearance(point) > kTolerance && ++objections == 2;
  });
}

Tally TryMeasured(const Sight& sight, Mirror mirror,
                  std::span<const Sight> sights) {
  Tally tally;
  const size_t step = sight.measured.size() * sights.size() / kTrials + 1;
  for (size_t i = 0; i < sight.measured.size(); i += step) {
    const glm::vec3 point = sight.measured[i].point;
    const bool matches = !IsRuledOut(sights, mirror.Point(point));
    if (!matches && IsRuledOut(sights, point)) continue;
    ++tally.tried;
    tally.matched += matches;
  }
  return tally;
}

void TryRay(const Sight& sight, glm::vec2 pixel, Mirror mirror,
            std::span<const Sight> sights, Tally& tally) {
  const float reach = std::max(sight.outline.width(), sight.outline.height());
  bool meets_hull = false;
  for (float w = -reach; w < reach;) {
    const glm::vec3 point =
        sight.camera.UnitFromFrame({pixel - sight.pivot, w});
    float objection = Objection(sights, point);
    if (objection == 0) {
      meets_hull = true;
      objection = Objection(sights, mirror.Point(point));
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
Tally TryOutline(const Sight& sight, Mirror mirror,
                 std::span<const Sight> sights) {
  std::vector<glm::vec2> rim;
  for (int y = 0; y < sight.outline.height(); ++y) {
    for (int x = 0; x < sight.outline.width(); ++x) {
      const float distance = sight.outline(x, y);
      if (distance < 0 && distance > -1) rim.emplace_back(x + 0.5f, y + 0.5f);
    }
  }
  Tally tally;
  const size_t step = rim.size() * sights.size() / kTrials + 1;
  for (size_t i = 0; i < rim.size(); i += step) {
    TryRay(sight, rim[i], mirror, sights, tally);
  }
  return tally;
}

Symmetry Try(Mirror mirror, std::span<const Sight> sights, bool measured) {
  std::vector<Tally> tallies(sights.size());
  tbb::parallel_for(size_t{0}, sights.size(), [&](size_t i) {
    tallies[i] = measured ? TryMeasured(sights[i], mirror, sights)
                          : TryOutline(sights[i], mirror, sights);
  });
  Tally all;
  for (const Tally& tally : tallies) {
    all.tried += tally.tried;
    all.matched += tally.matched;
  }
  return {mirror, static_cast<float>(all.matched) / std::max(all.tried, 1)};
}

// Halfway between the unit's sides, if a view looks straight along it.
Mirror Midway(std::span<const Sight> sights) {
  const auto along = std::ranges::find_if(sights, [](const Sight& sight) {
    return std::abs(sight.camera.right.y) < 0.01f;
  });
  if (along == sights.end()) return {};
  float left = along->outline.width();
  float right = 0;
  for (int y = 0; y < along->outline.height(); ++y) {
    for (int x = 0; x < along->outline.width(); ++x) {
      const float inside = std::min(-along->outline(x, y), 1.0f);
      if (inside <= 0) continue;
      left = std::min(left, x + 0.5f - inside);
      right = std::max(right, x + 0.5f + inside);
    }
  }
  return {((left + right) / 2 - along->pivot.x) * along->camera.right.x};
}

}  // namespace

Symmetry MeasureSymmetry(std::span<const Sight> sights, bool measured) {
  const Symmetry on_axis = Try({}, sights, measured);
  const Mirror midway = Midway(sights);
  if (std::abs(midway.x) < kOnAxis) return on_axis;
  return std::ranges::max(on_axis, Try(midway, sights, measured), {},
                          &Symmetry::share);
}

}  // namespace eyebake
