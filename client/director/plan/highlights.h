// Chooses the moments of a trailer.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PLAN_HIGHLIGHTS_H_
#define EYEBAKE_CLIENT_DIRECTOR_PLAN_HIGHLIGHTS_H_

#include <vector>

#include "client/director/plan/segment.h"
#include "client/director/plan/timeline.h"

namespace eyebake {

struct Highlights {
  // In order. Together with the slow motion, they last the trailer's length or
  // up to one cut more.
  std::vector<Segment> segments;
  // What slow motion adds to the climax, if there is one.
  double slow_seconds = 0;
};

// An opening just before the sides meet, the moments with the most deaths, the
// death of the biggest unit, and an ending after the last. `seconds` is at
// least kShortestTrailerSeconds, and less than the timeline lasts.
Highlights ChooseHighlights(const Timeline& timeline, double seconds);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PLAN_HIGHLIGHTS_H_
