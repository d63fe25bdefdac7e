// Makes a guessed solid's walls upright and its edges straight.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_STRAIGHTEN_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_STRAIGHTEN_H_

#include "worker/reconstruct/one_view/grid.h"

namespace eyebake {

// Lowers the total variation along each of the grid's axes (Rudin, Osher and
// Fatemi, 1992, with an L1 norm). A wavy face that is nearly square to an axis
// becomes flat, and a steady slope stays.
void Straighten(const Grid& grid, Field& distances);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_STRAIGHTEN_H_
