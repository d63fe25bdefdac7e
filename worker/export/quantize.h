// Reduces colours to a palette.

#ifndef EYEBAKE_WORKER_EXPORT_QUANTIZE_H_
#define EYEBAKE_WORKER_EXPORT_QUANTIZE_H_

#include <cstdint>
#include <span>
#include <vector>

#include "common/image.h"

namespace eyebake {

struct Paletted {
  std::vector<Rgba> palette;
  // One per colour that was given.
  std::vector<uint8_t> indices;
};

// At most `count` opaque colours, up to 256. It is exact if they suffice.
Paletted ReduceColors(std::span<const Rgba> colors, int count);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_QUANTIZE_H_
