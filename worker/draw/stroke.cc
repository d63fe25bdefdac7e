#include "worker/draw/stroke.h"

#include <algorithm>
#include <cmath>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

struct Ink {
  // How far inside the line's outer edge the pixel is, where 1 covers it.
  float inside = 0;
  // The nearest pixel of the unit.
  glm::ivec2 source{0};
};

// A pixel's coverage says how far past its centre the unit's edge lies.
Image<Ink> Spread(const Image<Rgba>& color, float width, int reach) {
  // Fainter pixels would each grow a dot of ink.
  constexpr int kLeastAlpha = 85;
  Image<Ink> inks(color.width(), color.height());
  ForEachPixel(color, [&](int x, int y) {
    const uint8_t alpha = color(x, y).a;
    const auto is_full = [&](glm::ivec2 step) {
      return color(x + step.x, y + step.y).a == 255;
    };
    if (alpha < kLeastAlpha || std::ranges::all_of(kSideSteps, is_full)) return;
    ForEachAround(inks, x, y, reach, [&](int u, int v) {
      const float inside =
          alpha / 255.0F + width - glm::length(glm::vec2(u - x, v - y));
      if (inside > inks(u, v).inside) inks(u, v) = {inside, {x, y}};
    });
  });
  return inks;
}

}  // namespace

Frame Stroked(Frame frame, Rgba ink, float width) {
  if (frame.color.empty()) return frame;
  const int reach = static_cast<int>(std::ceil(width));
  const Rect padded{-reach, -reach, frame.color.width() + 2 * reach,
                    frame.color.height() + 2 * reach};
  CropLayers(padded, frame);
  frame.pivot += static_cast<float>(reach);
  const Image<Ink> inks = Spread(frame.color, width, reach);
  ForEachPixel(inks, [&](int x, int y) {
    const auto [inside, source] = inks(x, y);
    const float own = frame.color(x, y).a / 255.0F;
    const float alpha = std::min(inside, 1.0F);
    if (alpha <= own) return;
    const float share = own / alpha;
    frame.color(x, y) = ToPixel(
        {glm::vec3(glm::mix(Channels(ink), Channels(frame.color(x, y)), share)),
         255 * alpha});
    if (!frame.team.empty())
      frame.team(x, y) = ToByte(frame.team(x, y) * share);
    if (own > 0) return;
    frame.depth(x, y) = frame.depth(source.x, source.y);
    frame.normal(x, y) = frame.normal(source.x, source.y);
  });
  return Trimmed(frame);
}

}  // namespace eyebake
