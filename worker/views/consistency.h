// Judges each view's depth by the other views of its turntable.
//
// A pixel, lifted by its depth, is confirmed by a view that shows a surface in
// the same place, and contradicted by one that sees through that place.

#ifndef EYEBAKE_WORKER_VIEWS_CONSISTENCY_H_
#define EYEBAKE_WORKER_VIEWS_CONSISTENCY_H_

#include <span>

#include "worker/model/view.h"

namespace eyebake {

struct DepthQuality {
  // Of the opaque pixels, the share that has no depth.
  float missing = 0;
  // Of the others, the share that some view contradicts.
  float contradicted = 0;
};

// Sound depth has fewer contradicted pixels than this. Past that share, the
// rest agree by chance.
inline constexpr float kMostContradicted = 0.08F;
inline constexpr float kMeaningless = 0.15F;

// From a sample of the pixels.
DepthQuality JudgeDepth(std::span<const View> views);

// Takes out the depth that is not confirmed, nor amid depth that is. Returns
// the share of the opaque pixels that still have some.
float KeepConfirmedDepth(std::span<View> views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_CONSISTENCY_H_
