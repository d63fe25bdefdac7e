// Binary morphology on sets of pixels.

#ifndef EYEBAKE_WORKER_VIEWS_MASK_H_
#define EYEBAKE_WORKER_VIEWS_MASK_H_

#include <cstdint>
#include <vector>

#include "common/sprite.h"
#include "worker/model/pixels.h"

namespace eyebake {

// 1 at each pixel of the set, and 0 elsewhere.
using Mask = Image<uint8_t>;

// The pixels for which `test(x, y)` holds, on an image as large as `like`.
template <typename Pixel, typename Test>
Mask MaskWhere(const Image<Pixel>& like, Test test) {
  Mask mask(like.width(), like.height());
  ForEachPixel(mask, [&](int x, int y) { mask(x, y) = test(x, y) ? 1 : 0; });
  return mask;
}

inline bool InMask(const Mask& mask, int x, int y) {
  return mask.Contains(x, y) && mask(x, y) != 0;
}

Mask SolidMask(const Image<Rgba>& color);
double MaskArea(const Mask& mask);

// Of two masks of one size.
Mask Both(const Mask& a, const Mask& b);
Mask Without(const Mask& a, const Mask& b);

// Without the pixels that have a side on the outside.
Mask Eroded(const Mask& mask);
// By a square.
Mask Dilated(const Mask& mask, int radius);
// The pixels whose surrounding square is more than `share` within the mask.
Mask Dense(const Mask& mask, int radius, double share);
// With all that lies between two of its pixels in a row, and then in a column.
Mask Spanned(const Mask& mask);

// Connected parts. Pixels that share a corner are connected.
using Blob = std::vector<glm::ivec2>;
std::vector<Blob> FindBlobs(const Mask& mask);
// Without the parts that are smaller than `share` of the largest.
Mask LargeBlobs(const Mask& mask, double share);

// The frame, cleared outside the mask and trimmed.
Frame CutOut(Frame frame, const Mask& mask);

// The largest difference in a colour channel.
inline int ColorDistance(Rgba a, Rgba b) {
  return std::max(
      {std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
}

inline int BrightestChannel(Rgba pixel) {
  return std::max({pixel.r, pixel.g, pixel.b});
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_MASK_H_
