// Parts that run off the edge of their cell. A view knows nothing of what lies
// past that edge, so it must not carve there.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CUT_OFF_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CUT_OFF_H_

#include <bitset>
#include <span>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"
#include "worker/model/view.h"

namespace eyebake {

// Left, top, right and bottom.
using CutSides = std::bitset<4>;

// Per view, the sides at which the art goes on. A side that nearly every view
// touches is a tight crop and no cut; nor would any view say where it ends.
std::vector<CutSides> FindCutSides(std::span<const View> views);

struct Canvas {
  Image<float> coverage;
  // Where the frame's top left pixel lies.
  glm::ivec2 origin{0};
};

// `coverage` with a clear `margin` all round. Past a cut side, all is covered
// that the parts which touch it could reach.
Canvas Extend(const Image<float>& coverage, CutSides cut, int margin);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CUT_OFF_H_
