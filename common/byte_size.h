// Amounts of memory and disk, as people write them.

#ifndef EYEBAKE_COMMON_BYTE_SIZE_H_
#define EYEBAKE_COMMON_BYTE_SIZE_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace eyebake {

inline constexpr int64_t kMebibyte = int64_t{1} << 20;
inline constexpr int64_t kGibibyte = int64_t{1} << 30;

// "4G", "1.5 GiB", "512mb" or plain bytes. Units are powers of 1024.
absl::StatusOr<int64_t> ParseByteSize(std::string_view text);

// "1.5 GiB".
std::string FormatByteSize(int64_t bytes);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_BYTE_SIZE_H_
