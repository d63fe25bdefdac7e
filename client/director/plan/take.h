// A shot that the planner tries, and what it would put on the screen.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_TAKE_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_TAKE_H_

#include <vector>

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
};

// A take from its first step up to one of the later ones.
struct Footage {
  // At that step.
  CameraPose camera;
  // What all before that step is worth, less its faults.
  float value = 0;
  // For how long the subject was small in the picture.
  float wide_seconds = 0;
};

class Viewfinder {
 public:
  // Both must outlive it.
  Viewfinder(const Timeline& timeline, const DirectorSettings& settings)
      : timeline_(timeline), settings_(settings) {}

  // Judges the take at each step from its first to `steps` later. Unless it
  // must `persist`, it stops short of a step that would spoil it.
  std::vector<Footage> Shoot(const Take& take, int steps, bool persist) const;

  // The unit's share of the picture's height; 0 if it is out of frame, behind
  // another or too small to make out.
  float Sees(const Frustum& view, UnitId unit, int step) const;

 private:
  Blocking BlockingAt(const Take& take, int step) const;
  float BeatsValue(const Frustum& view, int step) const;
  float PictureValue(const Take& take, const Frustum& view, int step) const;

  const Timeline& timeline_;
  const DirectorSettings& settings_;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_TAKE_H_
