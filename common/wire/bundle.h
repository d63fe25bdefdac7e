// Frames as blobs. Whatever is decoded here is untrusted.

#ifndef EYEBAKE_COMMON_WIRE_BUNDLE_H_
#define EYEBAKE_COMMON_WIRE_BUNDLE_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/sprite.h"
#include "proto/forward.h"

namespace eyebake {

// Equal frames give equal bytes.
std::string EncodeBundle(std::span<const Frame> frames);

// InvalidArgument unless every frame keeps Frame's promises and is at most
// `max_side` pixels wide and high.
absl::StatusOr<std::vector<Frame>> DecodeBundle(std::string_view bytes,
                                                int max_side = kMaxFrameSide);

// For uint8_t and Rgba pixels.
template <typename Pixel>
v1::Image PackImage(const Image<Pixel>& image);
template <typename Pixel>
absl::Status UnpackImage(const v1::Image& packed, int max_side,
                         Image<Pixel>& image);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_BUNDLE_H_
