// Structs as the bytes of their protobuf messages. A type gets these two from
// EYEBAKE_CODEC in mapping.h.

#ifndef EYEBAKE_COMMON_WIRE_CODEC_H_
#define EYEBAKE_COMMON_WIRE_CODEC_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace eyebake {

// Equal values give equal bytes.
template <typename T>
std::string Encode(const T& value);

// Unimplemented if the bytes hold what only a later release knows.
// InvalidArgument if they are damaged, a number is not finite or a setting is
// out of range.
template <typename T>
absl::StatusOr<T> Decode(std::string_view bytes);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_WIRE_CODEC_H_
