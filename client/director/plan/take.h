// A shot that the planner tries, and what it would put on the screen.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_TAKE_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_TAKE_H_

#include <span>
#include <vector>

#include "client/director/plan/segment.h"
#include "client/director/plan/timeline.h"
#include "client/director/rig.h"

namespace eyebake {

struct Take {
  int first_step = 0;
  // Into DirectorSettings::shots.
  int style = 0;
  UnitId subject = kNoUnit;
  // Whom the subject fights, or kNoUnit.
  UnitId rival = kNoUnit;
  Variation variation;
  Purpose purpose = Purpose::kAction;
};

// Where its subject and its rival are.
Blocking BlockingOf(const Take& take, const Timeline& timeline, int step);

// A take from its first step up to one of the later ones.
struct Footage {
  // At that step.
  CameraPose camera;
  // What all before that step is worth, less its faults.
  float value = 0;
};

class Viewfinder {
 public:
  // Both must outlive it.
  Viewfinder(const Timeline& timeline, const DirectorSettings& settings)
      : timeline_(timeline), settings_(settings) {}

  // Judges the take at each step from its first to `steps` later. Unless it
  // must `persist`, it stops short of a step that would spoil it, or at which
  // it is worth less than that step's entry in `least`.
  std::vector<Footage> Shoot(const Take& take, int steps, bool persist,
                             std::span<const float> least = {}) const;

  // The unit's share of the picture's height; 0 if it is out of frame, behind
  // another or too small to make out.
  float Sees(const Frustum& view, UnitId unit, int step) const;

  // How many units are seen of the side that has the second most in view.
  int SeesOfOtherSide(const Frustum& view, int step) const;

 private:
  float BeatsValue(const Frustum& view, int step) const;
  float PictureValue(const Take& take, const Frustum& view, int step) const;
  float FramingCost(const Take& take, const Frustum& view, int step, int units,
                    bool sees_rival) const;
  float PurposeValue(const Take& take, const Frustum& view, int step,
                     float span) const;

  const Timeline& timeline_;
  const DirectorSettings& settings_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_TAKE_H_
