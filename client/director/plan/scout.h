// Proposes takes for the planner to try.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_SCOUT_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_SCOUT_H_

#include <cstdint>
#include <optional>
#include <span>

#include "client/director/plan/take.h"
#include "client/director/random.h"

namespace eyebake {

class Scout {
 public:
  // Both must outlive it, and some unit must be on stage at some step.
  Scout(const Timeline& timeline, const DirectorSettings& settings)
      : timeline_(timeline), settings_(settings), random_(settings.seed) {}

  // Most often of a unit that is about to kill or die. While nobody is on
  // stage, of the unit that was or will be soonest.
  Take Propose(int step, const Segment& segment);

  // A take much like one of `takes`, which must not be empty.
  Take Refine(std::span<const Take> takes);

 private:
  UnitId ChooseSubject(int step);
  // Of the next few seconds.
  std::span<const Death> ComingDeaths(int step) const;
  UnitId NearDeath(int step);
  std::optional<Take> ProposeOverview(int step);
  UnitId NearestOfSome(glm::vec3 place, int step, int draws);
  UnitId NearestEnemy(UnitId unit, int step) const;
  Mark NextFight(UnitId unit, int step) const;

  const Timeline& timeline_;
  const DirectorSettings& settings_;
  Random random_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_SCOUT_H_
