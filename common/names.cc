#include "common/names.h"

#include <unictype.h>
#include <unistr.h>

#include <algorithm>
#include <cstdint>

#include "absl/strings/str_split.h"
#include "common/status.h"

namespace eyebake {
namespace {

// The length of the printable character that starts `text`, or 0.
size_t PrintableLength(std::string_view text) {
  ucs4_t point = 0;
  const int length = u8_mbtoucr(
      &point, reinterpret_cast<const uint8_t*>(text.data()), text.size());
  return length < 0 || uc_is_cntrl(point) ? 0 : length;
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

std::string Counted(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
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
