#ifndef EYEBAKE_FORMATS_MAP_PIXELS_H_
#define EYEBAKE_FORMATS_MAP_PIXELS_H_

#include <algorithm>
#include <type_traits>

#include "common/image.h"

namespace eyebake {

// An image of the same size, each pixel being `convert` of the one in `image`.
template <typename Pixel, typename Convert>
auto MapPixels(const Image<Pixel>& image, Convert convert) {
  Image<std::invoke_result_t<Convert, Pixel>> result(image.width(),
                                                     image.height());
  std::ranges::transform(image.pixels(), result.pixels().begin(), convert);
  return result;
}

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_MAP_PIXELS_H_
