// Finds one view's depth by matching it with its neighbours.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_STEREO_MATCH_H_
#define EYEBAKE_WORKER_RECONSTRUCT_STEREO_MATCH_H_

#include <span>

#include "worker/model/pixels.h"
#include "worker/reconstruct/stereo/descriptors.h"
#include "worker/reconstruct/stereo/grid.h"

namespace eyebake {

// One ray and one w for each square cell of a view.
struct DepthMap {
  Camera camera;
  // In pixels.
  float cell = 1;
  glm::vec2 pivot{0};
  Image<GridRay> rays;
  // NaN where there is no ray.
  Image<float> depth;
};

// A view, and the one or two beside it that it is compared with.
struct Comparison {
  const View& view;
  const DescriptorMap& descriptors;
  std::span<const DescriptorMap* const> neighbours;
};

// For each of the view's rays, the depth inside the hull at which it looks most
// like a neighbour, with a penalty on slopes and steps between rays
// (Hirschmueller's semi-global matching, 2008). Where the colours say nothing,
// the surface comes out level, and not below the z of `ground`.
DepthMap Match(const Comparison& comparison, const Grid& hull, float ground);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_STEREO_MATCH_H_
