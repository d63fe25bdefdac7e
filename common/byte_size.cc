#include "common/byte_size.h"

#include <fmt/format.h>

#include <array>
#include <string_view>

namespace eyebake {
namespace {

constexpr std::array<std::string_view, 5> kUnits = {"B", "KiB", "MiB", "GiB",
                                                    "TiB"};

}  // namespace

std::string FormatByteSize(int64_t bytes) {
  double number = static_cast<double>(bytes);
  size_t unit = 0;
  for (; number >= 1024 && unit + 1 < kUnits.size(); ++unit) number /= 1024;
  const int decimals = unit > 0 && number < 100 ? 1 : 0;
  return fmt::format("{:.{}f} {}", number, decimals, kUnits[unit]);
}

}  // namespace eyebake
