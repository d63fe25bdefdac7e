#include "common/byte_size.h"

#include <array>
#include <charconv>

#include "absl/strings/ascii.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr std::array<std::string_view, 5> kUnits = {"B", "KiB", "MiB", "GiB",
                                                    "TiB"};

}  // namespace

absl::StatusOr<int64_t> ParseByteSize(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  std::string unit = absl::AsciiStrToUpper(std::string(end, text.end()));
  absl::StripAsciiWhitespace(&unit);
  for (const std::string_view name : kUnits) {
    const std::string letter(1, name[0]);
    const bool matches = unit.empty() || unit == letter ||
                         unit == letter + "I" || unit == letter + "B" ||
                         unit == letter + "IB";
    if (matches && error == std::errc() && number >= 1 && number < 0x1p60) {
      return static_cast<int64_t>(number);
    }
    if (matches) break;
    number *= 1024;
  }
  return InvalidArgument("'{}' is not a size; write one like 512M or 4G", text);
}

std::string FormatByteSize(int64_t bytes) {
  double number = static_cast<double>(bytes);
  size_t unit = 0;
  for (; number >= 1024 && unit + 1 < kUnits.size(); ++unit) number /= 1024;
  const int decimals = unit > 0 && number < 100 ? 1 : 0;
  return fmt::format("{:.{}f} {}", number, decimals, kUnits[unit]);
}

}  // namespace eyebake
