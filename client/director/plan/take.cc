#include "client/director/plan/take.h"

#include <algorithm>

namespace eyebake {
namespace {

// Shares of the picture's height.
constexpr float kLegibleSpan = 0.063f;
constexpr float kWideSpan = 0.17f;
constexpr float kCloseSpan = 0.3f;
// The share of the way to the picture's edge within which a unit is in frame.
constexpr float kSafeFrame = 0.94f;

// Distances of the camera, in radii. Models overhang their balls.
constexpr float kSubjectRoom = 1.3f;
constexpr float kBodyRoom = 1.7f;
constexpr float kClutterRoom = 3.2f;

// In radians a second.
constexpr float kCalmTurn = glm::radians(25.0f);
constexpr float kFastTurn = glm::radians(65.0f);
// The sine of the steepest pitch that still feels like eye level.
constexpr float kLevelSlope = 0.2f;

constexpr int kFullPicture = 10;
constexpr float kFreshSeconds = 4.5f;

// Values and costs, per second.
constexpr float kCloseValue = 1.2f;
constexpr float kRivalValue = 0.8f;
constexpr float kFullPictureValue = 0.8f;
constexpr float kClutterCost = 1.5f;
constexpr float kCropCost = 1.5f;
constexpr float kSlopeCost = 7;
constexpr float kTurnCost = 3;
constexpr float kStaleCost = 0.7f;
constexpr float kLostCost = 25;
constexpr float kSpoiltCost = 150;

float Excess(float value, float limit) { return std::max(value - limit, 0.0f); }

float Closeness(float span) { return std::min(span / kCloseSpan, 1.0f); }

}  // namespace

std::vector<Footage> Viewfinder::Shoot(const Take& take, int steps,
                                       bool persist) const {
  const float seconds = timeline_.step_seconds();
  Rig rig(settings_.shots[take.style], take.variation, settings_.aspect,
          BlockingAt(take, take.first_step));
  std::vector<Footage> footage;
  footage.reserve(steps + 1);
  Footage sum;
  glm::vec3 last_forward(0);
  float dead_seconds = 0;
  int lost_steps = 0;
  for (int i = 0; i <= steps; ++i) {
    const int step = take.first_step + i;
    sum.camera = rig.Advance(i == 0 ? 0 : seconds, BlockingAt(take, step));
    const Frustum view(sum.camera, settings_.aspect);
    const Mark subject = timeline_.MarkOf(take.subject, step);
    const float span = Sees(view, take.subject, step);
    const float turn =
        i == 0 ? 0 : glm::distance(view.forward, last_forward) / seconds;
    last_forward = view.forward;
    if (subject.state == Mark::State::kDead) dead_seconds += seconds;
    const bool lost = span == 0 && subject.state == Mark::State::kOnStage;
    lost_steps += lost;

    const bool spoilt =
        subject.state == Mark::State::kHidden || lost_steps > 2 ||
        dead_seconds > kDeathHoldSeconds || turn > kFastTurn ||
        glm::distance(view.eye, subject.ball.center) <
            kSubjectRoom * subject.ball.radius ||
        timeline_.moment(step).crowd.AnyNear(view.eye, kBodyRoom, subject.body);
    if (spoilt && !persist) break;
    if (spoilt) sum.value -= kSpoiltCost * seconds;
    if (lost) sum.value -= kLostCost * seconds;
    footage.push_back(sum);

    float rate = BeatsValue(view, step) + PictureValue(take, view, step) +
                 kCloseValue * Closeness(span) -
                 kTurnCost * Excess(turn, kCalmTurn);
    if (subject.state == Mark::State::kOnStage) rate += subject.interest;
    if (static_cast<float>(i) * seconds > kFreshSeconds) rate -= kStaleCost;
    sum.value += rate * seconds;
    if (span < kWideSpan) sum.wide_seconds += seconds;
  }
  return footage;
}

float Viewfinder::Sees(const Frustum& view, UnitId unit, int step) const {
  const Mark mark = timeline_.MarkOf(unit, step);
  const float span = view.Span(mark.ball, kSafeFrame);
  const bool seen = span >= kLegibleSpan &&
                    mark.state != Mark::State::kHidden &&
                    !timeline_.moment(step).crowd.Blocks(
                        view.eye, mark.ball.center, mark.body);
  return seen ? span : 0;
}

Blocking Viewfinder::BlockingAt(const Take& take, int step) const {
  const Mark subject = timeline_.MarkOf(take.subject, step);
  Blocking blocking{{subject.steady, subject.ball.radius}, subject.facing};
  if (take.rival != kNoUnit) {
    blocking.target = timeline_.MarkOf(take.rival, step).steady;
  }
  return blocking;
}

// A beat counts for more the larger it is. Only deaths are worth the time to
// look for bodies in the way.
float Viewfinder::BeatsValue(const Frustum& view, int step) const {
  float value = 0;
  for (const Beat& beat : timeline_.moment(step).beats) {
    const float span =
        beat.kind == Beat::Kind::kDying
            ? Sees(view, beat.unit, step)
            : view.Span(timeline_.MarkOf(beat.unit, step).ball, kSafeFrame);
    if (span < kLegibleSpan) continue;
    value += beat.value * glm::mix(0.75f, 1.0f, Closeness(span));
  }
  return value;
}

float Viewfinder::PictureValue(const Take& take, const Frustum& view,
                               int step) const {
  const Crowd& crowd = timeline_.moment(step).crowd;
  const int units =
      std::min(crowd.CountInView(view, kLegibleSpan), kFullPicture);
  float value = kFullPictureValue * static_cast<float>(units) / kFullPicture -
                kSlopeCost * Excess(std::abs(view.forward.z), kLevelSlope);
  if (take.rival != kNoUnit && Sees(view, take.rival, step) > 0) {
    value += kRivalValue;
  }
  const Mark subject = timeline_.MarkOf(take.subject, step);
  if (crowd.AnyNear(view.eye, kClutterRoom, subject.body))
    value -= kClutterCost;
  // Only a shot that cannot step back may crop its subject.
  const float radius = subject.ball.radius;
  const Ball feet{subject.ball.center - glm::vec3(0, 0, 1.2f * radius), radius};
  if (settings_.shots[take.style].reach > 1 &&
      view.Span(feet, kSafeFrame) == 0) {
    value -= kCropCost;
  }
  return value;
}

}  // namespace eyebake
