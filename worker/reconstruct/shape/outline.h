// A frame's outline as a signed distance, to a fraction of a pixel.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_OUTLINE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_OUTLINE_H_

#include "common/image.h"

namespace eyebake {

// Alpha from 0 to 1. A line too thin to cover half of any pixel is raised past
// one half, so that it has an inside.
Image<float> Coverage(const Image<Rgba>& color);

// Each pixel centre's distance to where `coverage` crosses one half: negative
// inside, and clamped to +-reach. The image must have a clear border of two
// pixels.
Image<float> OutlineDistance(const Image<float>& coverage, float reach);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_OUTLINE_H_
