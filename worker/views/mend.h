// Judges one view's depth by itself and by its normals, and completes it.

#ifndef EYEBAKE_WORKER_VIEWS_MEND_H_
#define EYEBAKE_WORKER_VIEWS_MEND_H_

#include "common/settings.h"
#include "worker/model/view.h"

namespace eyebake {

// What a relief's depth rests on, from the best to the worst.
enum class DepthBasis {
  kMeasured,
  // Part of it had to be estimated.
  kMended,
  // All of it was, so it is known only up to a constant.
  kNormals,
  // There is no depth, and the view is left without.
  kOutline,
};

// Gives a depth to every pixel with alpha, and to no other. Depth that is
// stray, rough or against the normals is replaced.
DepthBasis MendDepth(View& view);

// What to add to a view's mended depth to stand the unit on the ground at its
// pivot, or to centre it on the axis if it is of a kind that does not stand.
float StandingShift(const View& view, UnitKind kind);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_MEND_H_
