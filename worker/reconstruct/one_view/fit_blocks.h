// Turns the prior's soft guess into upright walls and straight edges.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_FIT_BLOCKS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_FIT_BLOCKS_H_

#include <vector>

#include "worker/reconstruct/one_view/block.h"
#include "worker/reconstruct/one_view/grid.h"

namespace eyebake {

// The few blocks that best explain the prior's `logits` and the outline, found
// greedily. Each stands on the ground or touches one that does. The plainer of
// two that fit alike is taken, which makes them upright, square and centred
// where the picture bears that out.
std::vector<Block> FitBlocks(const View& view, const SiteGrid& grid,
                             const Field& logits);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_FIT_BLOCKS_H_
