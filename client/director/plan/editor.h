// Chooses all the cuts of a film together.
//
// This is dynamic programming over the times at which a cut may fall, after
// Galvane and others, "Continuity Editing for 3D Animation" (2015). Takes are
// not given beforehand: at each such time some are proposed and the best are
// refined. For each time and style, the best film that ends there is kept.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_EDITOR_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_EDITOR_H_

#include <span>
#include <vector>

#include "client/director/plan/take.h"

namespace eyebake {

struct Clip {
  Take take;
  int steps = 0;
};

// Clips that fill the segments, which are in order and, unless one is the whole
// timeline, no shorter than a shot. Some unit must be on stage at some step.
std::vector<Clip> Edit(const Timeline& timeline,
                       std::span<const Segment> segments,
                       const DirectorSettings& settings);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_EDITOR_H_
