#include "worker/reconstruct/shape/symmetry.h"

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
float Objection(std::span<const ViewField> fields, glm::vec3 point) {
  for (const ViewField& field : fields) {
    const float clearance = field.OutlineClearance(point);
    if (clearance > kTolerance) return clearance;
  }
  return 0;
}

// One view's depth may be noise; two that agree are believed.
bool IsRuledOut(std::span<const ViewField> fields, glm::vec3 point) {
  int objections = 0;
  return std::ranges::any_of(fields, [&](const ViewField& field) {
    return field.Clearance(point) > kTolerance && ++objections == 2;
  });
}

Tally TryMeasured(const ViewField& field, Mirror mirror,
                  std::span<const ViewField> fields) {
  Tally tally;
  const size_t step = field.measured.size() * fields.size() / kTrials + 1;
  for (size_t i = 0; i < field.measured.size(); i += step) {
    const glm::vec3 point = field.measured[i].point;
    const bool matches = !IsRuledOut(fields, mirror.Point(point));
    if (!matches && IsRuledOut(fields, point)) continue;
    ++tally.tried;
    tally.matched += matches;
  }
  return tally;
}

void TryRay(const ViewField& field, glm::vec2 pixel, Mirror mirror,
            std::span<const ViewField> fields, Tally& tally) {
  const float reach = std::max(field.outline.width(), field.outline.height());
  bool meets_hull = false;
  for (float w = -reach; w < reach;) {
    const glm::vec3 point =
        field.camera.UnitFromFrame({pixel - field.pivot, w});
    float objection = Objection(fields, point);
    if (objection == 0) {
      meets_hull = true;
      objection = Objection(fields, mirror.Point(point));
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
Tally TryOutline(const ViewField& field, Mirror mirror,
                 std::span<const ViewField> fields) {
  std::vector<glm::vec2> rim;
  for (int y = 0; y < field.outline.height(); ++y) {
    for (int x = 0; x < field.outline.width(); ++x) {
      const float distance = field.outline(x, y);
      if (distance < 0 && distance > -1) rim.emplace_back(x + 0.5f, y + 0.5f);
    }
  }
  Tally tally;
  const size_t step = rim.size() * fields.size() / kTrials + 1;
  for (size_t i = 0; i < rim.size(); i += step) {
    TryRay(field, rim[i], mirror, fields, tally);
  }
  return tally;
}

Symmetry Try(Mirror mirror, std::span<const ViewField> fields, bool measured) {
  std::vector<Tally> tallies(fields.size());
  tbb::parallel_for(size_t{0}, fields.size(), [&](size_t i) {
    tallies[i] = measured ? TryMeasured(fields[i], mirror, fields)
                          : TryOutline(fields[i], mirror, fields);
  });
  Tally all;
  for (const Tally& tally : tallies) {
    all.tried += tally.tried;
    all.matched += tally.matched;
  }
  return {mirror, static_cast<float>(all.matched) / std::max(all.tried, 1)};
}

// Halfway between the unit's sides, if a view looks straight along it.
Mirror Midway(std::span<const ViewField> fields) {
  const auto along = std::ranges::find_if(fields, [](const ViewField& field) {
    return std::abs(field.camera.UnitDirection({1, 0, 0}).y) < 0.01f;
  });
  if (along == fields.end()) return {};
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
  return {((left + right) / 2 - along->pivot.x) *
          along->camera.UnitDirection({1, 0, 0}).x};
}

}  // namespace

Symmetry MeasureSymmetry(std::span<const ViewField> fields, bool measured) {
  const Symmetry on_axis = Try({}, fields, measured);
  const Mirror midway = Midway(fields);
  if (std::abs(midway.x) < kOnAxis) return on_axis;
  return std::ranges::max(on_axis, Try(midway, fields, measured), {},
                          &Symmetry::share);
}

}  // namespace eyebake
