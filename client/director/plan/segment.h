// The parts of a timeline that a film shows.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_SEGMENT_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_SEGMENT_H_

#include "client/director/director.h"

namespace eyebake {

// All but the action are for trailers, and are one shot each.
enum class Purpose { kAction, kOpening, kClimax, kEnding };

struct Segment {
  int end_cut() const { return first_cut + cuts; }

  int first_cut = 0;
  int cuts = 0;
  Purpose purpose = Purpose::kAction;
  // Of a climax: who dies, and when.
  UnitId victim = kNoUnit;
  double death_time = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_SEGMENT_H_
