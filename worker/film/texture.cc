#include "worker/film/texture.h"

#include <algorithm>

namespace eyebake {

PropTexture::PropTexture(const Image<Rgba>& color, const Image<uint8_t>& team)
    : texels_(color.width() + 2, color.height() + 2),
      sixteenths_{static_cast<float>(16 * color.width()),
                  static_cast<float>(16 * color.height()), 0, 0} {
  for (int y = 0; y < texels_.height(); ++y) {
    const int row = std::clamp(y - 1, 0, color.height() - 1);
    for (int x = 0; x < texels_.width(); ++x) {
      const int column = std::clamp(x - 1, 0, color.width() - 1);
      texels_(x, y) = color(column, row);
      texels_(x, y).a = team.empty() ? 0 : team(column, row);
    }
  }
}

}  // namespace eyebake
