// StarCraft stores a turning pose as a set of frames from north to south by way
// of east, and mirrors them for the west.

#ifndef EYEBAKE_FORMATS_FRAME_SETS_H_
#define EYEBAKE_FORMATS_FRAME_SETS_H_

#include "common/geometry.h"

namespace eyebake {

inline constexpr int kSetDirections = 17;

constexpr Degrees SetHeading(int direction) {
  return Degrees(180.0 * direction / (kSetDirections - 1));
}

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_FRAME_SETS_H_
