// Makes a picture smaller by a whole factor.

#ifndef EYEBAKE_COMMON_FILM_SHRINK_H_
#define EYEBAKE_COMMON_FILM_SHRINK_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <type_traits>

#include "common/image.h"

namespace eyebake {

// Each pixel is the mean of a block of about `factor` a side, and the blocks
// cover the whole image. `Pixel` is Rgba or an unsigned number.
template <typename Pixel>
Image<Pixel> Shrunk(const Image<Pixel>& image, int factor) {
  using Channel =
      std::conditional_t<std::is_same_v<Pixel, Rgba>, uint8_t, Pixel>;
  constexpr size_t kChannels = std::is_same_v<Pixel, Rgba> ? 4 : 1;
  using Channels = std::array<Channel, kChannels>;
  Image<Pixel> small((image.width() + factor - 1) / factor,
                     (image.height() + factor - 1) / factor);
  const auto edge = [](int i, int from, int to) {
    return static_cast<int>(int64_t{i} * from / to);
  };
  for (int y = 0; y < small.height(); ++y) {
    const int top = edge(y, image.height(), small.height());
    const int bottom = edge(y + 1, image.height(), small.height());
    for (int x = 0, left = 0; x < small.width(); ++x) {
      const int right = edge(x + 1, image.width(), small.width());
      std::array<uint64_t, kChannels> sums{};
      for (int row = top; row < bottom; ++row) {
        for (int column = left; column < right; ++column) {
          const auto channels = std::bit_cast<Channels>(image(column, row));
          for (size_t i = 0; i < kChannels; ++i) sums[i] += channels[i];
        }
      }
      const auto count = static_cast<uint64_t>(right - left) * (bottom - top);
      Channels mean;
      for (size_t i = 0; i < kChannels; ++i) {
        mean[i] = static_cast<Channel>((sums[i] + count / 2) / count);
      }
      small(x, y) = std::bit_cast<Pixel>(mean);
      left = right;
    }
  }
  return small;
}

// By the least factor that leaves no side over `side`.
template <typename Pixel>
Image<Pixel> ShrunkToFit(Image<Pixel> image, int side) {
  const int factor = (std::max(image.width(), image.height()) - 1) / side + 1;
  if (factor == 1) return image;
  return Shrunk(image, factor);
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_FILM_SHRINK_H_
