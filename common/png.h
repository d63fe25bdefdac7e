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

// The image must not be empty. Equal images give equal bytes.
std::string EncodePng(const Image<Rgba>& image);
std::string EncodePng(const Image<uint8_t>& grey);
std::string EncodePng(const Image<uint16_t>& grey);

// The same for an image that is never held whole: `count` strips of one size,
// from the top, of any of those pixel types. An error of either callback ends
// it.
template <typename Pixel>
absl::Status WritePngStrips(
    int count, const std::function<absl::StatusOr<Image<Pixel>>(int)>& strip,
    const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_PNG_H_
