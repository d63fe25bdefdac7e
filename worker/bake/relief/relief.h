// One view as a solid: what its depth shows in front, and a guess at the back.

#ifndef EYEBAKE_WORKER_BAKE_RELIEF_RELIEF_H_
#define EYEBAKE_WORKER_BAKE_RELIEF_RELIEF_H_

#include <cmath>

#include "worker/bake/view.h"

namespace eyebake {

// Neighbours within this many pixels of depth are one surface.
inline constexpr float kJoinDepth = 10;

// False if either depth is missing.
inline bool Joined(float a, float b) { return std::abs(a - b) <= kJoinDepth; }

struct Relief {
  // Every pixel with alpha has a depth and a normal, and no other has a depth.
  View view;
  // The w at which each pixel's ray leaves the solid again.
  Image<float> back;
  // The lowest z.
  float ground = 0;
};

// Stray depths are replaced and missing ones filled in from around them. A view
// with no depth at all is rounded into a body. It must have a solid pixel.
Relief MakeRelief(View view);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RELIEF_RELIEF_H_
