#include "client/director/plan/scout.h"

#include <algorithm>

namespace eyebake {
namespace {

// How far ahead a take's deaths and fights are looked for.
constexpr double kForesightSeconds = 3.5;
constexpr int kForesightSteps = 7 * kStepsPerCut;

constexpr float kDeathChance = 0.6f;
constexpr int kBystanderDraws = 4;
constexpr float kMaxRefinedRise = 0.6f;

}  // namespace

Take Scout::Propose(int step) {
  Take take{.first_step = step, .subject = ChooseSubject(step)};
  const Mark fight = NextFight(take.subject, step);
  take.rival = fight.rival;
  take.style = random_.OneOf(Playable(settings_.shots, fight.attacks));
  const ShotStyle& style = settings_.shots[take.style];
  take.variation = RandomVariation(style, random_);
  if (style.swing > 0) {
    take.variation.pan = {random_.Between(-0.5f, 0.5f),
                          take.variation.rise * random_.Between(0, 2)};
  }
  return take;
}

Take Scout::Refine(std::span<const Take> takes) {
  Take take = random_.OneOf(takes);
  const ShotStyle& style = settings_.shots[take.style];
  const float boldness = random_.Between(0.1f, 1);
  const auto nudge = [&](float& value, float by, float low, float high) {
    value = std::clamp(value + boldness * random_.Between(-by, by), low, high);
  };
  Variation& variation = take.variation;
  nudge(variation.swing, 30, -style.swing, style.swing);
  nudge(variation.distance, 0.4f * variation.distance, 1, style.reach);
  if (style.reach > 1) nudge(variation.rise, 0.15f, 0, kMaxRefinedRise);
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

// The victim of a coming death, its rival, or a bystander for the foreground.
UnitId Scout::NearDeath(int step) {
  const auto after = [&](double time) {
    return std::ranges::upper_bound(timeline_.deaths(), time, {}, &Death::time);
  };
  const double now = timeline_.TimeOf(step);
  const std::span<const Death> coming(after(now),
                                      after(now + kForesightSeconds));
  const std::vector<UnitId>& units = timeline_.moment(step).on_stage;
  if (coming.empty() || units.empty()) return kNoUnit;
  const UnitId victim = random_.OneOf(coming).unit;
  const int role = random_.Below(3);
  if (role == 0) return victim;
  if (role == 1) return NextFight(victim, step).rival;

  const glm::vec3 scene = timeline_.MarkOf(victim, step).steady;
  std::array<UnitId, kBystanderDraws> drawn;
  for (UnitId& unit : drawn) unit = random_.OneOf(units);
  return std::ranges::min(drawn, {}, [&](UnitId unit) {
    return glm::distance(timeline_.MarkOf(unit, step).steady, scene);
  });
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
