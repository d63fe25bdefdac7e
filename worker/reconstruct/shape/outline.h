// A frame's outline as a signed distance, to a fraction of a pixel.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_OUTLINE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_OUTLINE_H_

#include <bitset>
#include <span>
#include <vector>

#include "common/geometry.h"
#include "common/image.h"
#include "worker/model/view.h"

namespace eyebake {

// Pixel art has no partial alpha, so its outline is only good to half a pixel.
bool HasSoftEdges(const Image<Rgba>& color);

// Alpha from 0 to 1. A line too thin to cover half of any pixel is raised past
// one half, so that it has an inside.
Image<float> Coverage(const Image<Rgba>& color);

// Each pixel centre's distance to where `coverage` crosses one half: negative
// inside, and clamped to +-reach. The image must have a clear border of two
// pixels.
Image<float> OutlineDistance(const Image<float>& coverage, float reach);

// A view knows nothing of what lies past a side at which its cell cuts the art
// off, so it must not carve there. Left, top, right and bottom.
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

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_OUTLINE_H_
