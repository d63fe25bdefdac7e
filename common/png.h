// Reads and writes PNG in memory.

#ifndef EYEBAKE_COMMON_PNG_H_
#define EYEBAKE_COMMON_PNG_H_

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "common/files.h"
#include "common/image.h"

namespace eyebake {

// Any colour type and bit depth. InvalidArgument if it is damaged or too large.
absl::StatusOr<Image<Rgba>> DecodePng(std::string_view bytes);

// The first channel at 16 bits; 0 where the pixel is transparent.
absl::StatusOr<Image<uint16_t>> DecodePngLevels(std::string_view bytes);

// Each pixel's palette index. InvalidArgument if the file has no palette.
absl::StatusOr<Image<uint8_t>> DecodePngIndices(std::string_view bytes);

// Of Rgba, or of 8-bit or 16-bit greys. The image must not be empty. Equal
// images give equal bytes.
template <typename Pixel>
std::string EncodePng(const Image<Pixel>& image);

template <typename Pixel>
using StripSource = std::function<absl::StatusOr<Image<Pixel>>(int)>;

// The same for an image that is never held whole: `count` strips of one size,
// from the top. An error of either callback ends it.
template <typename Pixel>
absl::Status WritePngStrips(int count, const StripSource<Pixel>& strip,
                            const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_PNG_H_
