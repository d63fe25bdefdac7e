// Decides which plain camera, if any, a unit's outlines speak for.

#ifndef EYEBAKE_WORKER_CAMERAS_TURNTABLE_FIT_H_
#define EYEBAKE_WORKER_CAMERAS_TURNTABLE_FIT_H_

#include <span>
#include <vector>

#include "worker/cameras/outline_fit.h"

namespace eyebake {

// Art is mostly drawn at whole or half degrees and pixels, which lie in the
// middle of these steps and so stay put when they are rounded to them.
inline constexpr double kTiltStep = 0.5;
inline constexpr double kAxisStep = 0.5;

// Outlines that leave the tilt more leeway than this do not tell it.
inline constexpr Degrees kMostLeeway{12};
// With less leeway than this, they need no other evidence.
inline constexpr Degrees kEnoughLeeway{2};
// More views than this cost time and tell nothing new.
inline constexpr size_t kMostFittedViews = 32;

struct TurntableFit {
  enum class Verdict {
    // The outlines are those of one solid, at their stated headings.
    kSound,
    // They nearly are.
    kRough,
    kNoCamera,
  };

  Verdict verdict = Verdict::kNoCamera;
  OutlineFit camera;
  // What was fitted, without stray views, and the index of each ring's pose.
  // The fit rests most on the first.
  std::vector<Ring> rings;
  std::vector<int> poses;
};

TurntableFit::Verdict VerdictOn(float residual, const Ring& ring);

// `rings` has one entry per pose and is not empty. The first sound pose decides
// alone if it pins the tilt down, so that edits to the others move nothing.
TurntableFit FitTurntable(std::span<const Ring> rings,
                          const CameraHints& hints);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CAMERAS_TURNTABLE_FIT_H_
