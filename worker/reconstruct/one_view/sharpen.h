// Brings a coarse solid to the picture's own outline and depth.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_SHARPEN_H_
#define EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_SHARPEN_H_

#include "worker/model/volume.h"
#include "worker/reconstruct/one_view/grid.h"

namespace eyebake {

// What lies outside the outline or under the ground is cut away. Where the ray
// of a solid pixel misses the solid by up to `most_growth` cells, that grows
// at the ray's likeliest point.
Volume Sharpen(const View& view, const SiteGrid& grid, const Distance& solid,
               float most_growth, float voxel);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_ONE_VIEW_SHARPEN_H_
