#include "worker/reconstruct/parts/ray_votes.h"

#include <algorithm>
#include <utility>

#include "worker/views/prepare.h"

namespace eyebake {
namespace {

constexpr double kLeastTurn = 20;
constexpr float kMostSteps = 128;

}  // namespace

void RayVotes::Add(const Frame& frame, Mask marked) {
  if (frame.color.empty()) return;
  reach_ = std::max(reach_, Across(frame));
  if (!voters_.empty() &&
      Apart(voters_.back().stated_heading, frame.heading) < kLeastTurn) {
    return;
  }
  voters_.push_back(
      {frame.heading, PlaceOutline(frame, calibration_), std::move(marked)});
}

template <typename Visitor>
bool RayVotes::Walk(const Frame& frame, glm::vec2 at, Visitor visit) const {
  const View own =
      PlaceView({.heading = frame.heading, .pivot = frame.pivot}, calibration_);
  const float step = std::max(reach_ / kMostSteps, 1.0F);
  const int steps = static_cast<int>(reach_ / step);
  for (int i = -steps; i <= steps; ++i) {
    const float w = step * static_cast<float>(i);
    const glm::vec3 point = own.camera.UnitFromFrame({at - own.frame.pivot, w});
    Tally tally;
    for (const auto& [heading, view, marked] : voters_) {
      if (Apart(heading, frame.heading) < kLeastTurn) continue;
      ++tally.asked;
      const glm::ivec2 pixel = glm::floor(
          glm::vec2(view.camera.FrameFromUnit(point)) + view.frame.pivot);
      if (!marked.Contains(pixel.x, pixel.y)) continue;
      tally.covered += IsSolid(view.frame.color(pixel.x, pixel.y));
      tally.marked += marked(pixel.x, pixel.y);
    }
    if (visit(w, tally)) return true;
  }
  return false;
}

bool RayVotes::MeetsMarked(const Frame& frame, glm::ivec2 pixel) const {
  return Walk(frame, glm::vec2(pixel) + 0.5F, [](float, Tally tally) {
    return tally.covered == tally.asked && 3 * tally.marked > 2 * tally.asked;
  });
}

std::optional<float> RayVotes::MostMarked(const Frame& frame,
                                          glm::vec2 at) const {
  int most = 1;
  std::vector<float> best;
  Walk(frame, at, [&](float w, Tally tally) {
    if (tally.marked > most) best.clear();
    most = std::max(most, tally.marked);
    if (tally.marked == most) best.push_back(w);
    return false;
  });
  if (best.empty()) return std::nullopt;
  return Quantile(best, 0.5);
}

}  // namespace eyebake
