#include "worker/reconstruct/shape/texture.h"

#include <cmath>
#include <utility>

#include "worker/model/pixels.h"
#include "worker/model/raster.h"

namespace eyebake {
namespace {

// Fainter pixels often hold some of the background that the art was cut from.
constexpr int kLeastAlpha = 64;
// A view that lacks more of its depth takes the model's.
constexpr float kMostUnknown = 0.1f;

bool LacksDepth(const View& view) {
  if (view.depth.empty()) return true;
  int covered = 0;
  int unknown = 0;
  for (size_t i = 0; i < view.depth.pixels().size(); ++i) {
    const int opaque = view.frame.color.pixels()[i].a == 255;
    covered += opaque;
    unknown += std::isnan(view.depth.pixels()[i]) ? opaque : 0;
  }
  return unknown >= kMostUnknown * covered;
}

}  // namespace

ProjectedTexture MakeTexture(View view, const Surface& surface,
                             const Image<uint8_t>& opacity) {
  Frame& frame = view.frame;
  const glm::ivec2 size(frame.color.width(), frame.color.height());
  if (LacksDepth(view))
    view.depth = DrawDepth(surface, view.camera, size, frame.pivot);
  frame.depth = {size.x, size.y};
  ForEachPixel(frame.color, [&](int x, int y) {
    uint8_t& alpha = frame.color(x, y).a;
    alpha = alpha < kLeastAlpha ? 0 : opacity.empty() ? 255 : opacity(x, y);
    if (alpha == 0 || !std::isfinite(view.depth(x, y))) return;
    frame.depth(x, y) =
        DepthPixel(view.depth(x, y), ProjectedTexture::kDepthPerPixel);
  });
  frame.heading = view.camera.heading;
  return {view.camera, std::move(frame)};
}

}  // namespace eyebake
