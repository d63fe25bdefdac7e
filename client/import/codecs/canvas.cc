#include "client/import/codecs/canvas.h"

#include <algorithm>

#include "client/import/codecs/blend.h"

namespace eyebake {

Image<Rgba> AnimationCanvas::Show(Image<Rgba> patch,
                                  const Placement& placement) {
  const Rect rect{placement.corner.x, placement.corner.y, patch.width(),
                  patch.height()};
  const Image<Rgba> under = canvas_.Crop(rect);
  if (placement.blend == PatchBlend::kOver) {
    std::ranges::transform(patch.pixels(), under.pixels(),
                           patch.pixels().begin(), [](Rgba above, Rgba below) {
                             return Composite(below, above, Blend::kNormal);
                           });
  }
  canvas_.Paste(patch, rect.x, rect.y);
  Image<Rgba> frame = canvas_;
  if (placement.disposal == Disposal::kClear) {
    canvas_.Paste({rect.width, rect.height}, rect.x, rect.y);
  } else if (placement.disposal == Disposal::kRestore) {
    canvas_.Paste(under, rect.x, rect.y);
  }
  return frame;
}

}  // namespace eyebake
