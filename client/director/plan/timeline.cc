#include "client/director/plan/timeline.h"

#include <algorithm>
#include <functional>

namespace eyebake {
namespace {

// A little over half a second, so that three make a shot of the least length
// however their times are rounded.
constexpr double kCutSeconds = 0.505;

// What makes a subject.
constexpr float kImportanceInterest = 0.5f;
constexpr float kFightInterest = 0.6f;
constexpr float kMotionInterest = 0.3f;
constexpr float kObjectiveInterest = 2.5f;
constexpr float kSelectionInterest = 6;

// The camera should be there before a death, see it, and stay a moment.
struct DeathPhase {
  double from;
  double to;
  float value;
  Beat::Kind kind;
};
constexpr DeathPhase kDeathPhases[] = {{-1.2, -0.5, 1.5f, Beat::Kind::kDoom},
                                       {-0.5, 0, 14, Beat::Kind::kDying},
                                       {0, 0.7, 3, Beat::Kind::kAftermath}};

// For each of the first few units that aim at another.
constexpr float kExchangeValue = 0.15f;
constexpr int kMaxAttackers = 6;

// Of the battle's time. Under half, so that most of a film is close.
constexpr double kBusyShare = 0.45;

// In a slaughter the beats would outweigh all thought of a good picture.
constexpr size_t kMaxBeats = 96;
constexpr float kMaxBeatsValue = 600;

Mark::State StateOf(const Unit& unit) {
  if (!unit.visible) return Mark::State::kHidden;
  return unit.health > 0 ? Mark::State::kOnStage : Mark::State::kDead;
}

float InterestOf(const Unit& unit, bool fighting, double importance) {
  float interest = kImportanceInterest * static_cast<float>(importance);
  if (fighting) interest += kFightInterest;
  if (unit.speed > 0) interest += kMotionInterest;
  if (unit.objective) interest += kObjectiveInterest;
  if (unit.selected) interest += kSelectionInterest;
  return interest;
}

// A triangular window, which takes no account of where a hidden unit is.
void Smooth(std::vector<Mark>& marks) {
  constexpr int kRadius = 5;
  const std::vector<Mark> raw = marks;
  const int last = static_cast<int>(raw.size()) - 1;
  for (int i = 0; i <= last; ++i) {
    glm::vec3 shift(0);
    glm::vec2 facing(0);
    for (int k = -kRadius; k <= kRadius; ++k) {
      const Mark& other = raw[std::clamp(i + k, 0, last)];
      if (other.state == Mark::State::kHidden) continue;
      const auto weight = static_cast<float>(kRadius + 1 - std::abs(k));
      shift += weight * (other.ball.center - raw[i].ball.center);
      facing += weight * other.facing;
    }
    marks[i].steady +=
        shift / static_cast<float>((kRadius + 1) * (kRadius + 1));
    marks[i].facing = DirectionOr(facing, raw[i].facing);
  }
}

void Limit(std::vector<Beat>& beats) {
  std::ranges::stable_sort(beats, std::greater(), &Beat::value);
  if (beats.size() > kMaxBeats) beats.resize(kMaxBeats);
  float total = 0;
  for (const Beat& beat : beats) total += beat.value;
  if (total <= kMaxBeatsValue) return;
  for (Beat& beat : beats) beat.value *= kMaxBeatsValue / total;
}

}  // namespace

Timeline::Timeline(const Battle& battle, const FilmSpan& span,
                   const DirectorSettings& settings)
    : surroundings_(settings.world),
      start_(span.start),
      cuts_(std::max(static_cast<int>((span.end - start_) / kCutSeconds), 1)),
      step_seconds_(std::max(span.end - start_, 1e-3) / last_step()),
      lives_(battle.tracks.size()) {
  while (std::ssize(moments_) <= last_step())
    AddMoment(battle, settings.weights);
  for (Life& life : lives_) Smooth(life.marks);

  for (UnitId unit = 0; unit < std::ssize(battle.tracks); ++unit) {
    for (const double time : battle.tracks[unit].deaths) {
      if (time > span.start && time <= span.end) AddDeath({time, unit});
    }
  }
  std::ranges::stable_sort(deaths_, {}, &Death::time);
  FindBusyMoments();
  for (Moment& moment : moments_) Limit(moment.beats);
}

void Timeline::FindBusyMoments() {
  // Over a shot's length, so that they come in stretches.
  constexpr int kRadius = 3 * kStepsPerCut;
  std::vector<float> activity(moments_.size());
  for (int step = 0; step <= last_step(); ++step) {
    float value = 0;
    for (const Beat& beat : moments_[step].beats) value += beat.value;
    for (int near = std::max(step - kRadius, 0);
         near <= std::min(step + kRadius, last_step()); ++near) {
      activity[near] += value;
    }
  }
  std::vector<float> sorted = activity;
  std::ranges::sort(sorted, std::greater());
  const float least = sorted[static_cast<size_t>(kBusyShare * last_step())];
  for (int step = 0; step <= last_step(); ++step) {
    moments_[step].busy = activity[step] > least;
  }
}

Mark Timeline::MarkOf(UnitId unit, int step) const {
  const Life& life = lives_[unit];
  const int index = step - life.first_step;
  if (index >= 0 && index < std::ssize(life.marks)) return life.marks[index];
  Mark mark = index < 0 ? life.marks.front() : life.marks.back();
  mark.body = Crowd::kNobody;
  return mark;
}

std::vector<Unit> Timeline::AddMarks(const Battle& battle, int step) {
  const double time = TimeOf(step);
  // A body that comes or goes between two steps is in the way at both.
  std::vector<Unit> units;
  for (const Track& track : battle.tracks) {
    if (time + step_seconds_ < track.samples.front().time ||
        time - step_seconds_ > track.until + kInstant) {
      continue;
    }
    const Unit& unit = units.emplace_back(track.At(time));
    Life& life = lives_[unit.id];
    if (life.marks.empty()) life.first_step = step;
    life.marks.push_back({.ball = BallOf(unit),
                          .steady = BallOf(unit).center,
                          .facing = Facing(unit.heading),
                          .type = unit.type,
                          .player = track.SampleAt(time).player,
                          .body = static_cast<int>(units.size()) - 1,
                          .state = StateOf(unit)});
  }
  return units;
}

std::vector<int> Timeline::PairRivals(const Battle& battle, double time,
                                      std::span<const Unit> units) {
  std::vector<int> attackers(units.size());
  for (const Unit& unit : units) {
    if (!OnStage(unit) || unit.target == kNoUnit ||
        !battle.tracks[unit.target].Exists(time)) {
      continue;
    }
    Mark& target = lives_[unit.target].marks.back();
    if (target.state != Mark::State::kOnStage) continue;
    Mark& attacker = lives_[unit.id].marks.back();
    attacker.rival = unit.target;
    attacker.attacks = true;
    if (target.rival == kNoUnit) target.rival = unit.id;
    ++attackers[target.body];
  }
  return attackers;
}

void Timeline::AddMoment(const Battle& battle, const Features& weights) {
  const int step = static_cast<int>(moments_.size());
  const std::vector<Unit> units = AddMarks(battle, step);
  const std::vector<int> attackers = PairRivals(battle, TimeOf(step), units);
  Moment& moment = moments_.emplace_back(Moment{Crowd(units, surroundings_)});
  moment.crowd.Sort();
  const std::vector<RankedUnit> ranking =
      Rank(units, weights, Inhibition::kPeak);
  for (const RankedUnit& ranked : ranking) {
    const Unit& unit = units[ranked.index];
    Mark& mark = lives_[unit.id].marks.back();
    const double top = std::max(ranking.front().importance, 1e-9);
    mark.interest = InterestOf(unit, mark.rival != kNoUnit,
                               std::max(ranked.importance, 0.0) / top);
    moment.on_stage.push_back(unit.id);
    if (const int count = attackers[ranked.index]; count > 0) {
      moment.beats.push_back(
          {unit.id,
           kExchangeValue * static_cast<float>(std::min(count, kMaxAttackers)),
           Beat::Kind::kExchange, mark.ball, mark.body});
    }
  }
  std::ranges::stable_sort(moment.on_stage, std::greater(), [&](UnitId unit) {
    return lives_[unit].marks.back().interest;
  });
}

void Timeline::AddDeath(const Death& death) {
  deaths_.push_back(death);
  const auto step_after = [&](double seconds) {
    const double step = (death.time + seconds - start_) / step_seconds_;
    return static_cast<int>(
        std::clamp(std::floor(step) + 1, 0.0, last_step() + 1.0));
  };
  for (const DeathPhase& phase : kDeathPhases) {
    for (int step = step_after(phase.from); step < step_after(phase.to);
         ++step) {
      const Mark mark = MarkOf(death.unit, step);
      if (mark.state == Mark::State::kHidden) continue;
      moments_[step].beats.push_back(
          {death.unit, phase.value, phase.kind, mark.ball, mark.body});
    }
  }
}

}  // namespace eyebake
