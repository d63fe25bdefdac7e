#include "client/director/plan/take.h"

#include <algorithm>
#include <map>

namespace eyebake {
namespace {

// Shares of the picture's height.
constexpr float kLegibleSpan = 0.063f;
constexpr float kWideSpan = 0.2f;
constexpr float kCloseSpan = 0.3f;
// The share of the way to the picture's edge within which a unit is in frame.
constexpr float kSafeFrame = 0.94f;

// Distances of the camera, in radii. Models overhang their balls.
constexpr float kSubjectRoom = 1.3f;
constexpr float kBodyRoom = 1.7f;
constexpr float kClutterRoom = 3.2f;
// In a wall's skins.
constexpr float kWallRoom = 2;
// The radii that a model may take up in the picture.
constexpr float kModelRoom = 1.2f;

// In radians a second.
constexpr float kCalmTurn = glm::radians(25.0f);
constexpr float kFastTurn = glm::radians(65.0f);
// The sine of the steepest pitch that still feels like eye level.
constexpr float kLevelSlope = 0.2f;

constexpr size_t kManyBeats = 24;
constexpr int kFullPicture = 10;
// Of each side, in an opening.
constexpr int kFullSide = 4;
// With fewer units in the picture, the subject belongs near its middle.
constexpr int kCompany = 4;
constexpr float kNearMiddle = 0.35f;
constexpr float kFreshSeconds = 4.5f;

// Values and costs, per second.
constexpr float kCloseValue = 1.5f;
constexpr float kRivalValue = 0.8f;
constexpr float kFullPictureValue = 0.8f;
constexpr float kClutterCost = 1.5f;
constexpr float kCropCost = 1.5f;
constexpr float kLopsidedCost = 5;
constexpr float kOpeningCropCost = 12;
constexpr float kFirstShotValue = 8;
constexpr float kPurposeValue = 20;
constexpr float kSlopeCost = 7;
constexpr float kTurnCost = 3;
constexpr float kStaleCost = 0.7f;
constexpr float kWideCost = 60;
constexpr float kLostCost = 300;
constexpr float kSpoiltCost = 150;

float Excess(float value, float limit) { return std::max(value - limit, 0.0f); }

float Closeness(float span) { return std::min(span / kCloseSpan, 1.0f); }

}  // namespace

std::vector<Footage> Viewfinder::Shoot(const Take& take, int steps,
                                       bool persist,
                                       std::span<const float> least) const {
  const float seconds = timeline_.step_seconds();
  Rig rig(settings_.shots[take.style], take.variation, settings_.aspect,
          BlockingOf(take, timeline_, take.first_step),
          timeline_.surroundings().ground());
  std::vector<Footage> footage;
  footage.reserve(steps + 1);
  Footage sum;
  glm::vec3 last_forward(0);
  float dead_seconds = 0;
  for (int i = 0; i <= steps; ++i) {
    if (!persist && i < std::ssize(least) && sum.value < least[i]) break;
    const int step = take.first_step + i;
    sum.camera =
        rig.Advance(i == 0 ? 0 : seconds, BlockingOf(take, timeline_, step));
    const Frustum view(sum.camera, settings_.aspect);
    const Mark subject = timeline_.MarkOf(take.subject, step);
    const float span = Sees(view, take.subject, step);
    const float turn =
        i == 0 ? 0 : glm::distance(view.forward, last_forward) / seconds;
    last_forward = view.forward;
    if (subject.state == Mark::State::kDead) dead_seconds += seconds;
    const bool lost = span == 0 && subject.state == Mark::State::kOnStage;

    const Crowd& crowd = timeline_.moment(step).crowd;
    const bool spoilt = subject.state == Mark::State::kHidden || lost ||
                        dead_seconds > kDeathHoldSeconds || turn > kFastTurn ||
                        glm::distance(view.eye, subject.ball.center) <
                            kSubjectRoom * subject.ball.radius ||
                        crowd.AnyNear(view.eye, kBodyRoom, subject.body) ||
                        crowd.AnyWallNear(view.eye, kWallRoom);
    if (spoilt && !persist) break;
    if (spoilt) sum.value -= kSpoiltCost * seconds;
    if (lost) sum.value -= kLostCost * seconds;
    footage.push_back(sum);

    float rate = BeatsValue(view, step) + PictureValue(take, view, step) +
                 PurposeValue(take, view, step, span) +
                 kCloseValue * Closeness(span) -
                 kTurnCost * Excess(turn, kCalmTurn);
    if (subject.state == Mark::State::kOnStage) rate += subject.interest;
    if (static_cast<float>(i) * seconds > kFreshSeconds) rate -= kStaleCost;
    if (span < kWideSpan && take.purpose == Purpose::kAction &&
        !timeline_.moment(step).busy) {
      rate -= kWideCost;
    }
    sum.value += rate * seconds;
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

int Viewfinder::SeesOfOtherSide(const Frustum& view, int step) const {
  std::map<int, int> seen;
  int most = 0;
  int second = 0;
  for (const UnitId unit : timeline_.moment(step).on_stage) {
    int& count = seen[timeline_.MarkOf(unit, step).player];
    if (count == kFullSide || Sees(view, unit, step) == 0) continue;
    // A side that draws level with the first is the second.
    if (++count <= most) second = std::max(second, count);
    most = std::max(most, count);
  }
  return second;
}

Blocking BlockingOf(const Take& take, const Timeline& timeline, int step) {
  const Mark subject = timeline.MarkOf(take.subject, step);
  Blocking blocking{{subject.steady, subject.ball.radius}, subject.facing};
  if (take.rival != kNoUnit) {
    blocking.target = timeline.MarkOf(take.rival, step).steady;
  }
  return blocking;
}

// A beat counts for more the larger it is. Only deaths are worth the time to
// look for bodies in the way.
float Viewfinder::BeatsValue(const Frustum& view, int step) const {
  float value = 0;
  const Moment& moment = timeline_.moment(step);
  // Where much happens, how much of it is seen matters more than how well.
  const float far_share = moment.beats.size() < kManyBeats ? 0.7f : 0.9f;
  for (const Beat& beat : moment.beats) {
    const float span = view.Span(beat.ball, kSafeFrame);
    if (span < kLegibleSpan ||
        (beat.kind >= Beat::Kind::kDying &&
         moment.crowd.Blocks(view.eye, beat.ball.center, beat.body))) {
      continue;
    }
    value += beat.value * glm::mix(far_share, 1.0f, Closeness(span));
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
  const bool sees_rival =
      take.rival != kNoUnit && Sees(view, take.rival, step) > 0;
  if (sees_rival) value += kRivalValue;
  // Viewers must first learn where they are.
  if (take.first_step == 0) {
    int seen = 0;
    for (const UnitId unit : timeline_.moment(step).on_stage) {
      if (Sees(view, unit, step) > 0 && ++seen == kFullPicture) break;
    }
    value += kFirstShotValue * static_cast<float>(seen) / kFullPicture;
  }
  const int body = timeline_.MarkOf(take.subject, step).body;
  if (crowd.AnyNear(view.eye, kClutterRoom, body)) value -= kClutterCost;
  return value - FramingCost(take, view, step, units, sees_rival);
}

float Viewfinder::FramingCost(const Take& take, const Frustum& view, int step,
                              int units, bool sees_rival) const {
  const Ball ball = timeline_.MarkOf(take.subject, step).ball;
  const glm::vec3 offset = ball.center - view.eye;
  const glm::vec2 extent =
      view.half * std::max(glm::dot(offset, view.forward), ball.radius);
  // Both are shares of the way to the picture's edges.
  const glm::vec2 place = glm::abs(glm::vec2(glm::dot(offset, view.right),
                                             glm::dot(offset, view.up))) /
                          extent;
  const glm::vec2 edge = place + kModelRoom * ball.radius / extent;

  float cost = 0;
  if (std::max(edge.x, edge.y) > kSafeFrame) {
    // Only a shot that cannot step back may crop its subject, for its rival.
    if (take.first_step == 0 || take.purpose != Purpose::kAction) {
      cost += kOpeningCropCost;
    } else if (settings_.shots[take.style].reach > 1 || !sees_rival) {
      cost += kCropCost;
    }
  }
  if (units < kCompany && !sees_rival) {
    cost += kLopsidedCost * Excess(std::max(place.x, place.y), kNearMiddle);
  }
  return cost;
}

float Viewfinder::PurposeValue(const Take& take, const Frustum& view, int step,
                               float span) const {
  switch (take.purpose) {
    case Purpose::kOpening: {
      // The first of the other side counts for as much as all the rest.
      const auto seen = static_cast<float>(SeesOfOtherSide(view, step));
      return kPurposeValue * (std::min(seen, 1.0f) + seen / kFullSide);
    }
    case Purpose::kClimax:
      return 2 * kPurposeValue * Closeness(span);
    case Purpose::kEnding: {
      const Mark subject = timeline_.MarkOf(take.subject, step);
      return subject.state == Mark::State::kOnStage ? kPurposeValue : 0;
    }
    case Purpose::kAction:
      break;
  }
  return 0;
}

}  // namespace eyebake
