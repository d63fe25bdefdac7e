#include "worker/bake/relief/tidy.h"

#include <algorithm>
#include <array>

#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// Hairs and slits up to this many pixels wide go.
constexpr int kReach = 2;

bool NearGuess(const Image<Rgba>& color, const Image<uint8_t>& seen, int x,
               int y) {
  for (int u = std::max(x - kReach, 0);
       u <= std::min(x + kReach, color.width() - 1); ++u) {
    if (color(u, y).a - seen(u, y) >= 128) return true;
  }
  return false;
}

// The column, near x, whose alpha is the median.
int MedianColumn(const Image<Rgba>& color, int x, int y) {
  std::array<std::pair<int, int>, 2 * kReach + 1> window;
  for (int i = -kReach; i <= kReach; ++i) {
    const int u = std::clamp(x + i, 0, color.width() - 1);
    window[i + kReach] = {color(u, y).a, u};
  }
  std::ranges::sort(window);
  return window[kReach].second;
}

}  // namespace

Frame Tidied(const Frame& frame, const Image<uint8_t>& seen) {
  Frame tidy = frame;
  ForEachPixel(seen, [&](int x, int y) {
    if (seen(x, y) == 255 || !NearGuess(frame.color, seen, x, y)) return;
    const int median = MedianColumn(frame.color, x, y);
    if (frame.color(x, y).a == 0) {
      ForEachLayer(tidy, [&](auto& layer) {
        if (!layer.empty()) layer(x, y) = layer(median, y);
      });
    }
    tidy.color(x, y).a = std::max(frame.color(median, y).a, seen(x, y));
  });
  return tidy;
}

}  // namespace eyebake
