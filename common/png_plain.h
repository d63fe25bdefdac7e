// Reads the commonest PNGs several times as fast as libspng, which inflates
// with zlib and undoes the filters a byte at a time.

#ifndef EYEBAKE_COMMON_PNG_PLAIN_H_
#define EYEBAKE_COMMON_PNG_PLAIN_H_

#include <optional>
#include <string_view>

#include "common/image.h"

struct spng_ihdr;

namespace eyebake {

// Nothing unless the file is sound, 8-bit grey, RGB or RGBA, not interlaced and
// without a colour key. The caller has read its header, and accepts its size.
std::optional<Image<Rgba>> DecodePlainPng(std::string_view bytes,
                                          const spng_ihdr& header);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_PNG_PLAIN_H_
