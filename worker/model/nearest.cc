#include "worker/model/nearest.h"

#include <limits>

#include "worker/model/pixels.h"

namespace eyebake {

Image<glm::ivec2> NearestSet(const Image<uint8_t>& mask) {
  constexpr int kNone = std::numeric_limits<int>::max();
  Image<glm::ivec2> nearest(mask.width(), mask.height());
  Image<int> squares(mask.width(), mask.height());
  ForEachPixel(mask, [&](int x, int y) {
    nearest(x, y) = {x, y};
    squares(x, y) = mask(x, y) != 0 ? 0 : kNone;
  });
  const auto offer = [&](int x, int y, int from_x, int from_y) {
    if (squares(x, y) == 0 || !mask.Contains(from_x, from_y) ||
        squares(from_x, from_y) == kNone) {
      return;
    }
    const glm::ivec2 gap = nearest(from_x, from_y) - glm::ivec2(x, y);
    if (gap.x * gap.x + gap.y * gap.y >= squares(x, y)) return;
    squares(x, y) = gap.x * gap.x + gap.y * gap.y;
    nearest(x, y) = nearest(from_x, from_y);
  };
  for (const int step : {1, -1}) {
    for (int i = 0; i < mask.height(); ++i) {
      const int y = step > 0 ? i : mask.height() - 1 - i;
      for (int x = 0; x < mask.width(); ++x) {
        offer(x, y, x, y - step);
        offer(x, y, x - 1, y);
      }
      for (int x = mask.width() - 1; x >= 0; --x) offer(x, y, x + 1, y);
    }
  }
  return nearest;
}

}  // namespace eyebake
