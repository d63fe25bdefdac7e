// The players' colours, and sRGB's curve.

#ifndef EYEBAKE_COMMON_COLORS_H_
#define EYEBAKE_COMMON_COLORS_H_

#include <algorithm>
#include <array>
#include <cstdint>

#include "common/image.h"

namespace eyebake {

inline constexpr std::array<Rgba, 8> kPlayerColors = {{{48, 120, 255, 255},
                                                       {240, 56, 44, 255},
                                                       {40, 200, 150, 255},
                                                       {170, 84, 230, 255},
                                                       {255, 150, 30, 255},
                                                       {250, 225, 60, 255},
                                                       {235, 235, 235, 255},
                                                       {255, 120, 190, 255}}};

// x^2.4 is x^2 times the fifth root of x^2, and Newton's method finds that root
// with the same bits on every machine, which pow() does not promise.
inline constexpr std::array<float, 256> kLinearFromSrgb = [] {
  std::array<float, 256> table{};
  for (int level = 0; level < 256; ++level) {
    const double encoded = level / 255.0;
    const double x = (encoded + 0.055) / 1.055;
    double root = 1;
    for (int i = 0; i < 24; ++i) {
      root = (4 * root + x * x / (root * root * root * root)) / 5;
    }
    table[level] = encoded <= 0.04045 ? encoded / 12.92 : x * x * root;
  }
  return table;
}();

// The nearest level.
inline uint8_t SrgbFromLinear(float linear) {
  const float* above = std::lower_bound(kLinearFromSrgb.begin() + 1,
                                        kLinearFromSrgb.end() - 1, linear);
  const bool is_nearer = *above - linear < linear - above[-1];
  return static_cast<uint8_t>(above - kLinearFromSrgb.begin() -
                              (is_nearer ? 0 : 1));
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_COLORS_H_
