// Corrects a small sprite's shape by the learned prior, within its outlines.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PRIOR_REFINE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PRIOR_REFINE_H_

#include <optional>
#include <span>

#include "worker/reconstruct/prior/evidence.h"

namespace eyebake {

struct RefinedShape {
  Volume volume;
  // The share of its outline from eye level of which the prior is unsure.
  float doubt = 0;
};

// Nothing if the art is too large, and has the detail to do without a prior.
std::optional<RefinedShape> Refine(std::span<const View> views,
                                   const Estimates& estimates,
                                   const ShapeOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PRIOR_REFINE_H_
