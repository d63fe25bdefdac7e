// Separates fire and smoke from the body that they partly hide.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PARTS_TAKE_OFF_EFFECTS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PARTS_TAKE_OFF_EFFECTS_H_

#include <vector>

#include "common/sprite.h"
#include "worker/model/calibration.h"
#include "worker/views/prepare.h"

namespace eyebake {

struct Effects {
  // The fire and smoke alone, for each direction. Empty if there is none.
  std::vector<Frame> frames;
  // They wrap the whole unit, so its outlines are a guess, and may be empty.
  bool cloud = false;
};

// Leaves the body alone in `art`.
Effects TakeOffEffects(const Calibration& calibration, CleanArt& art);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PARTS_TAKE_OFF_EFFECTS_H_
