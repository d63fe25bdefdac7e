// Frames as blobs. Whatever is decoded here is untrusted.

#ifndef EYEBAKE_COMMON_WIRE_BUNDLE_H_
#define EYEBAKE_COMMON_WIRE_BUNDLE_H_

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "common/sprite.h"

namespace eyebake {

// Equal frames give equal bytes.
std::string EncodeBundle(std::span<const Frame> frames);

// Which layers to decode, by the names of their sheets.
using LayerFilter = std::function<bool(std::string_view layer)>;

// InvalidArgument unless every frame keeps Frame's promises and is at most
// `max_side` pixels wide and high. Layers that are not `wanted` come back
// empty.
absl::StatusOr<std::vector<Frame>> DecodeBundle(
    std::string_view bytes, int max_side = kMaxFrameSide,
    const LayerFilter& wanted = nullptr);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_BUNDLE_H_
