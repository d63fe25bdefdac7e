// Lays what one picture holds on the cells that it may show.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_EVIDENCE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_EVIDENCE_H_

#include "worker/reconstruct/one_view/grid.h"
#include "worker/reconstruct/prior/evidence.h"

namespace eyebake {

// Its voxels are the grid's cells, and its distances are in cells. What is no
// building may be a vehicle or a creature.
Evidence GatherEvidence(const View& view, const Site& site,
                        const SiteGrid& grid, bool is_building);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_EVIDENCE_H_
