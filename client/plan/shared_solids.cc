#include "client/plan/shared_solids.h"

#include <algorithm>
#include <cmath>

namespace eyebake {
namespace {

constexpr double kLeastIou = 0.92;

double Iou(const RowSpans& a, const RowSpans& b) {
  double both = 0;
  double sum = 1;
  for (const glm::ivec2 row : b.rows) sum += row.y - row.x;
  for (int i = 0; i < std::ssize(a.rows); ++i) {
    sum += a.rows[i].y - a.rows[i].x;
    const int j = i + a.top - b.top;
    if (j < 0 || j >= std::ssize(b.rows)) continue;
    both += std::max(
        std::min(a.rows[i].y, b.rows[j].y) - std::max(a.rows[i].x, b.rows[j].x),
        0);
  }
  return both / (sum - both);
}

}  // namespace

RowSpans::RowSpans(const PoseArt& art) {
  if (art.frames.size() != 1) return;
  const Frame& frame = art.frames[0];
  const glm::ivec2 pivot = glm::round(frame.pivot);
  top = -pivot.y;
  for (int y = 0; y < frame.color.height(); ++y) {
    const Rect covered =
        CoveredBounds(frame.color.Crop({0, y, frame.color.width(), 1}));
    rows.push_back(glm::ivec2(covered.x, covered.x + covered.width) - pivot.x);
  }
}

std::vector<int> ShareSolids(std::span<const RowSpans> poses) {
  // No more are tried, so that the time follows the number of poses.
  constexpr size_t kMostSolids = 64;
  std::vector<int> solid_of(poses.size());
  std::vector<int> solids;
  // From the last, since a building's scaffolding mostly comes before it.
  for (int pose = std::ssize(poses) - 1; pose >= 0; --pose) {
    const auto same = std::ranges::find_if(solids, [&](int other) {
      return Iou(poses[pose], poses[other]) >= kLeastIou;
    });
    solid_of[pose] = same == solids.end() ? pose : *same;
    if (solid_of[pose] == pose && solids.size() < kMostSolids)
      solids.push_back(pose);
  }
  return solid_of;
}

}  // namespace eyebake
