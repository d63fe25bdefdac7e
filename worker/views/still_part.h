// A part that stays as it is while the rest turns: a gun's base, or a rotor.

#ifndef EYEBAKE_WORKER_VIEWS_STILL_PART_H_
#define EYEBAKE_WORKER_VIEWS_STILL_PART_H_

#include <optional>
#include <span>
#include <vector>

#include "common/sprite.h"

namespace eyebake {

struct StillPart {
  // Without what hides it in any one direction.
  Frame picture;
  // The pose's frames as they were, with both parts.
  std::vector<Frame> whole;
  // It is above the turning part, and so hides some of that.
  bool overhead = false;
};

// Leaves the turning part alone in `frames`, if there is a still one. What is
// round and plain is never taken for still, since it may as well turn.
std::optional<StillPart> TakeOffStillPart(std::vector<Frame>& frames,
                                          std::span<const int> distinct);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_STILL_PART_H_
