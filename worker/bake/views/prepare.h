// Turns a pose's frames into views that can be measured and carved.

#ifndef EYEBAKE_WORKER_BAKE_VIEWS_PREPARE_H_
#define EYEBAKE_WORKER_BAKE_VIEWS_PREPARE_H_

#include <vector>

#include "common/sprite.h"
#include "worker/bake/calibration.h"
#include "worker/bake/view.h"

namespace eyebake {

// Fewer views than this do not outline a solid.
inline constexpr size_t kFewestTurntableViews = 3;

struct CleanArt {
  // Every stored direction, trimmed, without its shadow or blank depth.
  std::vector<Frame> frames;
  // The frames that show something, and something that no other does.
  std::vector<int> distinct;
  // The western frames only mirror the eastern ones, and are not `distinct`.
  bool mirrored = false;
};

// It has a solid pixel.
bool ShowsSomething(const Frame& frame);

CleanArt Clean(const PoseArt& art);

// The frame as the calibrated camera saw it.
View PlaceView(Frame frame, const Calibration& calibration);

// The same with its colour alone, which is all that its outline needs.
View PlaceOutline(const Frame& frame, const Calibration& calibration);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_VIEWS_PREPARE_H_
