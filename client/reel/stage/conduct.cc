#include "client/reel/stage/conduct.h"

#include <algorithm>

namespace eyebake {
namespace {

// Units nearer than this, in the sum of their radii, fight hand to hand.
constexpr float kMeleeReach = 2.5f;
constexpr double kSwingSeconds = 0.14;

// Each unit is up to this late, and this share quicker or slower.
constexpr double kLatestStart = 0.15;
constexpr double kRhythmSpread = 0.1;

bool IsMelee(const Sample& sample, const Unit& unit, const Role& role,
             const Unit& target) {
  const Ball own = BallOf(unit);
  const Ball other = BallOf(target);
  return role.turret == FilmActor::kMarker && unit.box.z == 0 &&
         sample.unit.position.z < own.radius &&
         glm::distance(own.center, other.center) <
             kMeleeReach * (own.radius + other.radius) &&
         !role.effects.always_shoots;
}

}  // namespace

std::optional<Unit> TargetAt(const Battle& battle, const Track& track,
                             double time) {
  const UnitId id = track.SampleAt(time).unit.target;
  if (id == kNoUnit) return std::nullopt;
  const Unit target = battle.tracks[id].At(time);
  if (!OnStage(target)) return std::nullopt;
  return target;
}

Activity ActivityAt(const Battle& battle, const Track& track, double time) {
  const std::string& action = battle.actions[track.SampleAt(time).action];
  if (const auto named = ActivityNamed(action)) return *named;
  if (action.empty() && TargetAt(battle, track, time)) return Activity::kAttack;
  return track.At(time).speed > 0 ? Activity::kMove : Activity::kIdle;
}

std::vector<Volley> VolleysOf(const Battle& battle, const Track& track,
                              std::span<const Role> roles, double from,
                              double to) {
  const double fraction = FractionOf(track.samples[0].unit.id);
  std::vector<Volley> volleys;
  double due = -HUGE_VAL;
  for (const Sample& sample : track.samples) {
    const double end = std::min(
        &sample == &track.samples.back() ? track.until : (&sample)[1].time, to);
    const double start = std::max(sample.time, from);
    if (sample.unit.target == kNoUnit || start >= end) continue;
    if (due < start)
      due = start + fraction * std::min(kLatestStart, end - start);
    const Role& role = roles[sample.unit.type];
    const MissileTraits traits = TraitsOf(role.effects);
    while (due < end) {
      const Unit unit = track.At(due);
      const std::optional<Unit> target = TargetAt(battle, track, due);
      if (!target || !OnStage(unit) ||
          ActivityAt(battle, track, due) != Activity::kAttack) {
        due = std::min(due + kBlowSeconds, end - kInstant);
        if (due == end - kInstant) break;
        continue;
      }
      const bool melee = IsMelee(sample, unit, role, *target);
      volleys.push_back({due,
                         due + (melee ? kSwingSeconds : traits.flight_seconds),
                         target->id, melee});
      due += (melee ? kBlowSeconds : traits.reload_seconds) *
             (1 + kRhythmSpread * (2 * fraction - 1));
    }
  }
  return volleys;
}

}  // namespace eyebake
