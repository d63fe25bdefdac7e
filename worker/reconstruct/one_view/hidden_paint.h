// Paints a building's hidden sides like the matching seen ones.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_HIDDEN_PAINT_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_HIDDEN_PAINT_H_

#include <vector>

#include "worker/model/model.h"
#include "worker/model/surface.h"
#include "worker/reconstruct/one_view/grid.h"

namespace eyebake {

// A guessed texture for each of the four sides. `art` is the picture on this
// surface.
std::vector<ProjectedTexture> PaintHiddenSides(const ProjectedTexture& art,
                                               const SiteGrid& grid,
                                               const Surface& surface);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_HIDDEN_PAINT_H_
