// Turns a pose's frames into views that can be measured and carved.

#ifndef EYEBAKE_WORKER_VIEWS_PREPARE_H_
#define EYEBAKE_WORKER_VIEWS_PREPARE_H_

#include <optional>
#include <vector>

#include "common/sprite.h"
#include "worker/model/calibration.h"
#include "worker/model/view.h"
#include "worker/views/still_part.h"

namespace eyebake {

// Fewer views than this do not outline a solid.
inline constexpr size_t kFewestTurntableViews = 3;

struct CleanArt {
  // Every stored direction, trimmed, without its shadow, and without depth
  // that is blank, clipped or blended.
  std::vector<Frame> frames;
  // The frames that show something, and something that no other does.
  std::vector<int> distinct;
  // The western frames only mirror the eastern ones, and are not `distinct`.
  bool mirrored = false;
  // Some of the depth was clipped.
  bool clipped = false;
  // The art's highest alpha, if it is too faint to have an outline. `frames`
  // are then made as much more opaque.
  std::optional<uint8_t> faint;
  // The colour of a line round the unit, and a part that does not turn. Neither
  // is in `frames`.
  std::optional<Rgba> outline;
  std::optional<StillPart> still;
};

// It has a solid pixel.
bool ShowsSomething(const Frame& frame);

CleanArt Clean(const PoseArt& art);

// That of the direction which is stated to face `heading`. It may be nil.
ViewCorrection CorrectionOf(Degrees heading, const Calibration& calibration);

// Gives the frame the heading and pivot that its direction truly has.
void Correct(const Calibration& calibration, Frame& frame);

// Its colour alone, with a pixel for `step` each way and two clear ones all
// round.
Frame Shrunk(const Frame& frame, int step);

// The frame as the calibrated camera saw it.
View PlaceView(Frame frame, const Calibration& calibration);

// The w of each pixel, as View::depth has it.
Image<float> DecodeDepth(const Frame& frame, const Calibration& calibration);

// A view with its colour alone, which is all that its outline needs.
View PlaceOutline(const Frame& frame, const Calibration& calibration);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_PREPARE_H_
