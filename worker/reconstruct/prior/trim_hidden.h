// Has the learned prior decide what depth leaves open, such as under a wing.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PRIOR_TRIM_HIDDEN_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PRIOR_TRIM_HIDDEN_H_

#include <span>

#include "worker/reconstruct/prior/evidence.h"

namespace eyebake {

// The shape without what the prior thinks empty, but with all surface that the
// views' own depth shows. The prior sees a small copy of the art, so the time
// hardly grows with its size.
Volume TrimHidden(std::span<const View> views, const Shape& shape, bool floats);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PRIOR_TRIM_HIDDEN_H_
