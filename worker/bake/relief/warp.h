// Redraws a relief from another tilt.

#ifndef EYEBAKE_WORKER_BAKE_RELIEF_WARP_H_
#define EYEBAKE_WORKER_BAKE_RELIEF_WARP_H_

#include "worker/bake/relief/relief.h"

namespace eyebake {

struct Warped {
  // An eye frame, as BakedPose describes it, at the relief's own heading.
  Frame frame;
  // In pixels: what the frame covers, and how much of that the art never drew.
  double covered = 0;
  double unseen = 0;
};

// Lowering the camera only turns it about the screen's x axis, so each column
// of pixels is warped on its own:  row' = row cos(turn) + w sin(turn).
Warped Warp(const Relief& relief, Degrees eye_tilt);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RELIEF_WARP_H_
