#include "client/import/codecs/canvas.h"

namespace eyebake {
namespace {

Rgba Over(Rgba top, Rgba bottom) {
  if (top.a == 0) return bottom;
  const int upper = top.a * 255;
  const int lower = bottom.a * (255 - top.a);
  const int total = upper + lower;
  const auto mixed = [&](int a, int b) {
    return static_cast<uint8_t>((a * upper + b * lower + total / 2) / total);
  };
  return {mixed(top.r, bottom.r), mixed(top.g, bottom.g),
          mixed(top.b, bottom.b), static_cast<uint8_t>((total + 127) / 255)};
}

}  // namespace

Image<Rgba> AnimationCanvas::Show(Image<Rgba> patch,
                                  const Placement& placement) {
  const Rect rect{placement.corner.x, placement.corner.y, patch.width(),
                  patch.height()};
  const Image<Rgba> under = canvas_.Crop(rect);
  if (placement.blend == PatchBlend::kOver) {
    std::ranges::transform(patch.pixels(), under.pixels(),
                           patch.pixels().begin(), Over);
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
