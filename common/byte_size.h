// Amounts of memory and disk, as people write them.

#ifndef EYEBAKE_COMMON_BYTE_SIZE_H_
#define EYEBAKE_COMMON_BYTE_SIZE_H_

#include <cstdint>
#include <string>

namespace eyebake {

inline constexpr int64_t kMebibyte = int64_t{1} << 20;
inline constexpr int64_t kGibibyte = int64_t{1} << 30;

// "1.5 GiB".
std::string FormatByteSize(int64_t bytes);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_BYTE_SIZE_H_
