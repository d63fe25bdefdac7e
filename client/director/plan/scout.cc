#include "client/director/plan/scout.h"

#include <algorithm>
#include <array>

namespace eyebake {
namespace {

// How far ahead a take's deaths and fights are looked for.
constexpr double kForesightSeconds = 3.5;
constexpr int kForesightSteps = 7 * kStepsPerCut;

constexpr float kDeathChance = 0.6f;
constexpr int kBystanderDraws = 4;
constexpr float kMaxRefinedRise = 0.9f;

// A long lens shows more of a deep battle at a size that can be made out.
constexpr float kZoomChance = 0.8f;

constexpr float kOverviewChance = 0.6f;
constexpr size_t kManyDeaths = 6;
constexpr int kOverviewDeaths = 10;
constexpr int kOverviewDraws = 24;
// The sine of the angle between the view and the front.
constexpr float kAlongFront = 0.65f;

constexpr float kEndingRetreat = 0.25f;

// The direction in which the points spread most.
glm::vec2 PrincipalAxis(std::span<const glm::vec2> points, glm::vec2 middle) {
  // Doubling each angle makes opposite directions one.
  glm::vec2 sum(0);
  for (const glm::vec2 point : points) {
    const glm::vec2 off = point - middle;
    sum += glm::vec2(off.x * off.x - off.y * off.y, 2 * off.x * off.y);
  }
  return DirectionOr(sum + glm::vec2(glm::length(sum), 0), {0, 1});
}

}  // namespace

Take Scout::Propose(int step, const Segment& segment) {
  if (segment.purpose == Purpose::kAction && random_.Chance(kOverviewChance)) {
    if (const std::optional<Take> take = ProposeOverview(step)) return *take;
  }
  Take take{.first_step = step,
            .subject = segment.victim != kNoUnit ? segment.victim
                                                 : ChooseSubject(step),
            .purpose = segment.purpose};
  Mark fight = NextFight(take.subject, step);
  if (take.purpose == Purpose::kOpening && !fight.attacks) {
    fight.rival = NearestEnemy(take.subject, step);
    fight.attacks = fight.rival != kNoUnit;
  }
  take.rival = fight.rival;
  take.style = random_.OneOf(Playable(settings_.shots, fight.attacks));
  const ShotStyle& style = settings_.shots[take.style];
  take.variation = RandomVariation(style, random_);
  if (style.swing > 0) {
    take.variation.pan = {random_.Between(-0.5f, 0.5f),
                          take.variation.rise * random_.Between(0, 2)};
  }
  if (ComingDeaths(step).size() >= kManyDeaths && random_.Chance(kZoomChance)) {
    take.variation.zoom = random_.Between(1, style.zoom);
  }
  if (take.purpose == Purpose::kOpening) {
    take.variation.zoom = random_.Between(1, style.zoom);
  }
  if (take.purpose == Purpose::kEnding) take.variation.retreat = kEndingRetreat;
  return take;
}

Take Scout::Refine(std::span<const Take> takes) {
  Take take = random_.OneOf(takes);
  const ShotStyle& style = settings_.shots[take.style];
  const float boldness = random_.Between(0.1f, 1) * random_.Between(0.3f, 1);
  const auto nudge = [&](float& value, float by, float low, float high) {
    value = std::clamp(value + boldness * random_.Between(-by, by), low, high);
  };
  Variation& variation = take.variation;
  nudge(variation.swing, 30, -style.swing, style.swing);
  nudge(variation.distance, 0.4f * variation.distance, 1, style.reach);
  if (style.reach > 1) nudge(variation.rise, 0.15f, 0, kMaxRefinedRise);
  if (variation.zoom > 1) nudge(variation.zoom, 0.5f, 1, style.zoom);
  if (style.swing > 0) {
    nudge(variation.pan.x, 0.6f, -1, 1);
    nudge(variation.pan.y, 0.3f, -0.2f, 1);
  }
  return take;
}

UnitId Scout::ChooseSubject(int step) {
  if (random_.Chance(kDeathChance)) {
    const UnitId unit = NearDeath(step);
    if (unit != kNoUnit &&
        timeline_.MarkOf(unit, step).state == Mark::State::kOnStage) {
      return unit;
    }
  }
  for (int away = 0;; ++away) {
    for (const int near : {step - away, step + away}) {
      if (near < 0 || near > timeline_.last_step()) continue;
      const std::vector<UnitId>& units = timeline_.moment(near).on_stage;
      if (units.empty()) continue;
      // Skewed to the most interesting.
      const float draw = random_.Between(0, 1);
      return units[static_cast<size_t>(draw * draw * draw *
                                       static_cast<double>(units.size()))];
    }
  }
}

std::span<const Death> Scout::ComingDeaths(int step) const {
  const auto after = [&](double time) {
    return std::ranges::upper_bound(timeline_.deaths(), time, {}, &Death::time);
  };
  const double now = timeline_.TimeOf(step);
  return {after(now), after(now + kForesightSeconds)};
}

// From far and high, along the front, of a unit in the middle of many deaths.
std::optional<Take> Scout::ProposeOverview(int step) {
  const std::span<const Death> coming = ComingDeaths(step);
  const Moment& moment = timeline_.moment(step);
  if (!moment.busy || coming.size() < kManyDeaths || moment.on_stage.empty()) {
    return std::nullopt;
  }
  std::array<glm::vec2, kOverviewDeaths> places;
  glm::vec3 middle(0);
  for (glm::vec2& place : places) {
    const glm::vec3 at =
        timeline_.MarkOf(random_.OneOf(coming).unit, step).steady;
    place = at;
    middle += at / float{kOverviewDeaths};
  }
  Take take{.first_step = step,
            .subject = NearestOfSome(middle, step, kOverviewDraws)};
  const Mark fight = NextFight(take.subject, step);
  take.rival = fight.rival;
  const std::vector<int> styles = Playable(settings_.shots, fight.attacks);
  const glm::vec2 front = PrincipalAxis(places, middle);
  for (int i = 0; i < kOverviewDraws; ++i) {
    take.style = random_.OneOf(styles);
    const ShotStyle& style = settings_.shots[take.style];
    if (style.zoom == 1) continue;
    Variation& variation = take.variation = RandomVariation(style, random_);
    variation.distance = glm::mix(1.0f, style.reach, random_.Between(0.5f, 1));
    variation.rise = random_.Between(0.15f, 0.6f);
    variation.zoom = glm::mix(1.0f, style.zoom, random_.Between(0.5f, 1));
    variation.pan = {0, random_.Between(-0.2f, 0.8f)};
    const Frustum view(Rig(style, variation, settings_.aspect,
                           BlockingOf(take, timeline_, step))
                           .Advance(0, BlockingOf(take, timeline_, step)),
                       settings_.aspect);
    if (std::abs(glm::dot(glm::vec2(view.right), front)) < kAlongFront)
      return take;
  }
  return std::nullopt;
}

UnitId Scout::NearestOfSome(glm::vec3 place, int step, int draws) {
  std::vector<UnitId> drawn(draws);
  for (UnitId& unit : drawn)
    unit = random_.OneOf(timeline_.moment(step).on_stage);
  return std::ranges::min(drawn, {}, [&](UnitId unit) {
    return glm::distance(timeline_.MarkOf(unit, step).steady, place);
  });
}

// The victim of a coming death, its rival, or a bystander for the foreground.
UnitId Scout::NearDeath(int step) {
  const std::span<const Death> coming = ComingDeaths(step);
  const std::vector<UnitId>& units = timeline_.moment(step).on_stage;
  if (coming.empty() || units.empty()) return kNoUnit;
  const UnitId victim = random_.OneOf(coming).unit;
  const int role = random_.Below(3);
  if (role == 0) return victim;
  if (role == 1) return NextFight(victim, step).rival;
  return NearestOfSome(timeline_.MarkOf(victim, step).steady, step,
                       kBystanderDraws);
}

UnitId Scout::NearestEnemy(UnitId unit, int step) const {
  const Mark own = timeline_.MarkOf(unit, step);
  UnitId nearest = kNoUnit;
  float least = HUGE_VALF;
  for (const UnitId other : timeline_.moment(step).on_stage) {
    const Mark mark = timeline_.MarkOf(other, step);
    const float distance = glm::distance(mark.steady, own.steady);
    if (mark.player == own.player || distance >= least) continue;
    nearest = other;
    least = distance;
  }
  return nearest;
}

// The unit when it first has a rival, from a little after `step`.
Mark Scout::NextFight(UnitId unit, int step) const {
  for (int ahead = kStepsPerCut; ahead <= kForesightSteps; ++ahead) {
    const Mark mark = timeline_.MarkOf(unit, step + ahead);
    if (mark.rival != kNoUnit) return mark;
  }
  return {};
}

}  // namespace eyebake
