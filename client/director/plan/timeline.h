// A battle as the planner sees it: in even steps, with what is worth showing.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_TIMELINE_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_TIMELINE_H_

#include <vector>

#include "client/director/crowd.h"
#include "client/director/plan/battle.h"
#include "client/director/plan/film.h"
#include "client/director/space.h"

namespace eyebake {

// The film can cut at every fourth step, about twice a second.
inline constexpr int kStepsPerCut = 4;

// One unit at one step.
struct Mark {
  enum class State { kOnStage, kHidden, kDead };

  Ball ball;
  // Its centre and the way it faces, smoothed over the past and the future.
  glm::vec3 steady{0};
  glm::vec2 facing{0, 1};
  // How much it deserves the camera; about 1 for a unit in a fight.
  float interest = 0;
  // Its target, or else a unit that aims at it.
  UnitId rival = kNoUnit;
  int type = 0;
  int player = 0;
  // Its place in the step's crowd.
  int body = Crowd::kNobody;
  State state = State::kHidden;
  // Its rival is its target.
  bool attacks = false;
};

// Something to have in the picture at one step.
struct Beat {
  // A unit is under fire; soon dies; is in its last half second; just died.
  enum class Kind { kExchange, kDoom, kDying, kAftermath };

  UnitId unit = kNoUnit;
  // What showing it is worth, per second.
  float value = 0;
  Kind kind = Kind::kExchange;
  // Its mark's, which is read for every take.
  Ball ball;
  int body = Crowd::kNobody;
};

struct Moment {
  Crowd crowd;
  // The most interesting first.
  std::vector<UnitId> on_stage;
  std::vector<Beat> beats;
  // It is in the busier part of the battle, where wide shots belong.
  bool busy = false;
};

struct Death {
  double time = 0;
  UnitId unit = kNoUnit;
};

class Timeline {
 public:
  Timeline(const Battle& battle, const FilmSpan& span,
           const DirectorSettings& settings);
  // Its crowds point to its surroundings.
  Timeline(const Timeline&) = delete;

  // Steps run from 0, at the span's start, to cuts() * kStepsPerCut at its end.
  int cuts() const { return cuts_; }
  int last_step() const { return cuts_ * kStepsPerCut; }
  float step_seconds() const { return static_cast<float>(step_seconds_); }
  double TimeOf(int step) const { return start_ + step * step_seconds_; }

  const Surroundings& surroundings() const { return surroundings_; }
  const Moment& moment(int step) const { return moments_[step]; }
  // Before and after its time, a unit is held where it comes and goes. It must
  // exist at some time of the span.
  Mark MarkOf(UnitId unit, int step) const;
  // Those in the span, in order of time.
  const std::vector<Death>& deaths() const { return deaths_; }

 private:
  struct Life {
    int first_step = 0;
    std::vector<Mark> marks;
  };

  // Gives a mark to each unit that is there at `step`, and returns them.
  std::vector<Unit> AddMarks(const Battle& battle, int step);
  // Fills in their latest marks' rivals, and returns how many aim at each.
  std::vector<int> PairRivals(const Battle& battle, double time,
                              std::span<const Unit> units);
  void AddMoment(const Battle& battle, const Features& weights);
  void AddDeath(const Death& death);
  void FindBusyMoments();

  Surroundings surroundings_;
  double start_;
  int cuts_;
  double step_seconds_;
  std::vector<Moment> moments_;
  std::vector<Life> lives_;
  std::vector<Death> deaths_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_TIMELINE_H_
