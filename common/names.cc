#include "common/names.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "absl/strings/str_split.h"
#include "common/status.h"

namespace eyebake {
namespace {

// The length of the printable character that starts `text`, or 0.
size_t PrintableLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const size_t length = std::countl_one(lead);
  if (length < 2 || length > std::min<size_t>(4, text.size())) return 0;
  uint32_t point = lead & (0x7F >> length);
  for (const char next : text.substr(1, length - 1)) {
    if ((next & 0xC0) != 0x80) return 0;
    point = point << 6 | (next & 0x3F);
  }
  // Below these it is an overlong form or, for two bytes, a C1 control.
  constexpr uint32_t kLeast[] = {0, 0, 0xA0, 0x800, 0x10000};
  const bool surrogate = point >= 0xD800 && point < 0xE000;
  return point >= kLeast[length] && point <= 0x10FFFF && !surrogate ? length
                                                                    : 0;
}

bool IsPlain(std::string_view text) {
  return text.find_first_of("\n\t") == std::string_view::npos &&
         Printable(text) == text;
}

}  // namespace

absl::Status CheckPlainText(std::string_view what, std::string_view text,
                            size_t max_bytes) {
  if (text.size() > max_bytes) {
    return InvalidArgument("{} is {} bytes long, and the limit is {}", what,
                           text.size(), max_bytes);
  }
  if (!IsPlain(text)) {
    return InvalidArgument("{} must be one line of UTF-8 text", what);
  }
  return absl::OkStatus();
}

std::string Printable(std::string_view text) {
  std::string printable;
  while (!text.empty()) {
    const size_t length =
        text[0] == '\n' || text[0] == '\t' ? 1 : PrintableLength(text);
    printable += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return printable;
}

bool IsContainedPath(std::string_view path) {
  if (!IsPlain(path) || path.find('\\') != std::string_view::npos) return false;
  for (const absl::string_view part :
       absl::StrSplit(absl::string_view(path.data(), path.size()), '/')) {
    if (part.empty() || part == "." || part == "..") return false;
  }
  return true;
}

}  // namespace eyebake
