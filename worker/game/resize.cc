#include "worker/game/resize.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"

namespace eyebake {
namespace {

constexpr int kHdScale = 4;

// A source pixel, and its share in a new one.
struct Tap {
  glm::ivec2 at;
  float weight = 0;
};

// A box filter when shrinking, and a tent when enlarging.
void FindTaps(glm::ivec2 pixel, int from, int to, glm::ivec2 size,
              std::vector<Tap>& taps) {
  taps.clear();
  if (from > to) {
    const int side = from / to;
    for (int i = 0; i < side * side; ++i) {
      taps.push_back({pixel * side + glm::ivec2(i % side, i / side),
                      1 / static_cast<float>(side * side)});
    }
    return;
  }
  const float step = static_cast<float>(from) / static_cast<float>(to);
  const glm::vec2 at = (glm::vec2(pixel) + 0.5F) * step - 0.5F;
  const glm::vec2 part = glm::fract(at);
  for (const glm::ivec2 corner : {glm::ivec2(0, 0), {1, 0}, {0, 1}, {1, 1}}) {
    const glm::vec2 share = glm::mix(1.0F - part, part, glm::vec2(corner));
    taps.push_back(
        {glm::clamp(glm::ivec2(glm::floor(at)) + corner, {0, 0}, size - 1),
         share.x * share.y});
  }
}

Rgba Blend(const Image<Rgba>& layer, std::span<const Tap> taps) {
  glm::vec4 sum(0);
  for (const Tap& tap : taps) {
    sum += tap.weight * Channels(layer(tap.at.x, tap.at.y));
  }
  return ToPixel(sum);
}

uint8_t Blend(const Image<uint8_t>& layer, std::span<const Tap> taps) {
  float sum = 0;
  for (const Tap& tap : taps) {
    sum += tap.weight * static_cast<float>(layer(tap.at.x, tap.at.y));
  }
  return ToByte(sum);
}

// A mean of depths would float between two surfaces.
uint16_t Blend(const Image<uint16_t>& layer, std::span<const Tap> taps) {
  const Tap heaviest = std::ranges::max(taps, {}, &Tap::weight);
  return layer(heaviest.at.x, heaviest.at.y);
}

// Lets each tap count as far as it is covered, and returns the coverage.
uint8_t WeighByAlpha(const Image<Rgba>& color, std::span<Tap> taps) {
  float alpha = 0;
  for (Tap& tap : taps) {
    tap.weight *= static_cast<float>(color(tap.at.x, tap.at.y).a);
    alpha += tap.weight;
  }
  if (ToByte(alpha) == 0) return 0;
  for (Tap& tap : taps) tap.weight /= alpha;
  return ToByte(alpha);
}

Frame Resampled(Frame frame, int from, int to) {
  const Image<Rgba> color = frame.color;
  const glm::ivec2 size(color.width(), color.height());
  const glm::ivec2 new_size = size * to / from;
  Image<uint8_t> coverage(new_size.x, new_size.y);
  std::vector<Tap> taps;
  ForEachLayer(frame, [&]<typename Pixel>(Image<Pixel>& layer) {
    if (layer.empty()) return;
    Image<Pixel> resampled(new_size.x, new_size.y);
    ForEachPixel(resampled, [&](int x, int y) {
      FindTaps({x, y}, from, to, size, taps);
      coverage(x, y) = WeighByAlpha(color, taps);
      if (coverage(x, y) > 0) resampled(x, y) = Blend(layer, taps);
    });
    layer = std::move(resampled);
  });
  ForEachPixel(frame.color,
               [&](int x, int y) { frame.color(x, y).a = coverage(x, y); });
  frame.pivot *= static_cast<float>(to) / static_cast<float>(from);
  return frame;
}

// The frame cut down to what it covers, with each edge a multiple of `grid`
// pixels from the pivot, which must be a whole pixel.
Frame Cropped(Frame frame, int grid) {
  const Rect covered = CoveredBounds(frame.color);
  if (covered.empty()) return {.heading = frame.heading};
  const auto step = static_cast<float>(grid);
  const glm::vec2 corner = glm::vec2(covered.x, covered.y) - frame.pivot;
  const glm::vec2 extent(covered.width, covered.height);
  const glm::vec2 low = glm::floor(corner / step) * step;
  const glm::ivec2 size = glm::ceil((corner + extent) / step) * step - low;
  const glm::ivec2 first = low + frame.pivot;
  CropLayers({first.x, first.y, size.x, size.y}, frame);
  frame.pivot = -low;
  return frame;
}

}  // namespace

Frame Resized(Frame frame, int from, int to) {
  const int grid = std::max(from / to, from == kHdScale ? 2 : 1);
  frame = Cropped(std::move(frame), grid);
  return from == to ? frame : Resampled(std::move(frame), from, to);
}

}  // namespace eyebake
