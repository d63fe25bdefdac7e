// Lines up frames of one unit that were cut to different cells.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_ALIGNMENT_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_ALIGNMENT_H_

#include <glm/vec2.hpp>

#include "client/inspect/guess/arrangement.h"

namespace eyebake {

struct Alignment {
  // Added to a point of the reference, it gives that point of the frame.
  glm::ivec2 shift{0};
  // From 0, where the frame has all the reference's pixels, to 1.
  double mismatch = 1;
};

Alignment Align(const Image<Rgba>& frame, const Image<Rgba>& reference);

// The point on the ground that these directions of one pose turn about.
glm::ivec2 GuessPivot(const Cells& directions);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_ALIGNMENT_H_
