#include "worker/draw/despeckle.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/mask.h"

namespace eyebake {
namespace {

// In pixels.
constexpr int kWidestHair = 2;
constexpr float kLargestSpeck = 8;

std::vector<Blob> FindSpecks(const Image<Rgba>& color, float scale) {
  std::vector<Blob> blobs = FindBlobs(
      MaskWhere(color, [&](int x, int y) { return color(x, y).a > 0; }));
  std::erase_if(blobs, [&](const Blob& blob) {
    float area = 0;
    for (const glm::ivec2 pixel : blob)
      area += color(pixel.x, pixel.y).a / 255.0F;
    return area > kLargestSpeck * scale * scale;
  });
  return blobs;
}

}  // namespace

Frame WithoutHairs(const Frame& frame, const Image<uint8_t>& drawn) {
  Frame tidy = frame;
  const Image<Rgba>& color = frame.color;
  ForEachPixel(color, [&](int x, int y) {
    if (drawn(x, y) == 255) return;
    // The alpha and the column of each pixel round about.
    std::array<std::pair<uint8_t, int>, 2 * kWidestHair + 1> window;
    bool is_guessed = false;
    for (int i = 0; i < std::ssize(window); ++i) {
      const int u = std::clamp(x + i - kWidestHair, 0, color.width() - 1);
      window[i] = {color(u, y).a, u};
      is_guessed |= color(u, y).a - drawn(u, y) >= 128;
    }
    if (!is_guessed) return;
    std::ranges::sort(window);
    const int median = window[kWidestHair].second;
    if (color(x, y).a == 0) {
      ForEachLayer(tidy, [&](auto& layer) {
        if (!layer.empty()) layer(x, y) = layer(median, y);
      });
    }
    tidy.color(x, y).a = std::max(color(median, y).a, drawn(x, y));
  });
  return tidy;
}

bool HasSpecks(const Image<Rgba>& art) { return !FindSpecks(art, 1).empty(); }

void DropSpecks(float scale, Frame& frame) {
  for (const Blob& speck : FindSpecks(frame.color, scale)) {
    for (const glm::ivec2 pixel : speck) frame.color(pixel.x, pixel.y) = {};
  }
}

}  // namespace eyebake
