#include "client/import/codecs/png_chunks.h"

#include <zlib.h>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kSignatureBytes = 8;
// Of IHDR and fcTL: a width and a height.
constexpr size_t kSizeBytes = 8;
// fcTL and fdAT start with a sequence number.
constexpr size_t kSequenceBytes = 4;

int64_t ReadBig32(ByteReader& reader) {
  return __builtin_bswap32(reader.Read<uint32_t>());
}

absl::Status AddPatch(std::string_view control, PngChunks& chunks) {
  ByteReader fields(control, kSequenceBytes);
  const int64_t width = ReadBig32(fields);
  const int64_t height = ReadBig32(fields);
  const int64_t x = ReadBig32(fields);
  const int64_t y = ReadBig32(fields);
  const int ticks = __builtin_bswap16(fields.Read<uint16_t>());
  const int stated_rate = __builtin_bswap16(fields.Read<uint16_t>());
  const int disposal = fields.Read<uint8_t>();
  const int blend = fields.Read<uint8_t>();
  if (!fields.ok() || x + width > chunks.header.size.x ||
      y + height > chunks.header.size.y || disposal > 2 || blend > 1) {
    return InvalidArgument("frame {} of the PNG is damaged; save it again",
                           chunks.patches.size());
  }
  const int rate = stated_rate == 0 ? 100 : stated_rate;
  chunks.header.frame_ms.push_back(ShownMs((1000 * ticks + rate / 2) / rate));
  chunks.patches.push_back({control.substr(kSequenceBytes, kSizeBytes),
                            {{x, y}, Disposal{disposal}, PatchBlend{blend}}});
  return absl::OkStatus();
}

absl::StatusOr<glm::ivec2> ReadGrab(std::string_view data) {
  ByteReader fields(data);
  const auto x = static_cast<int32_t>(ReadBig32(fields));
  const auto y = static_cast<int32_t>(ReadBig32(fields));
  if (fields.ok()) return glm::ivec2(x, y);
  return InvalidArgument(
      "its grAb chunk must hold two offsets; set them again");
}

// What follows the keyword in a tEXt, zTXt or iTXt chunk. Empty if it is
// packed, and is damaged or longer than two numbers can be.
std::string TextOf(std::string_view type, std::string_view rest) {
  if (type == "tEXt") return std::string(rest);
  const bool packed = type == "zTXt" || rest.starts_with('\1');
  rest.remove_prefix(std::min<size_t>(type == "zTXt" ? 1 : 2, rest.size()));
  // A language and a translated keyword.
  for (int i = 0; i < 2 && type == "iTXt"; ++i) {
    rest.remove_prefix(rest.find('\0') + 1);
  }
  if (!packed) return std::string(rest);
  std::string text(64, '\0');
  uLongf size = text.size();
  const int error =
      uncompress(reinterpret_cast<Bytef*>(text.data()), &size,
                 reinterpret_cast<const Bytef*>(rest.data()), rest.size());
  return text.substr(0, error == Z_OK ? size : 0);
}

// Text that does not read as "WIDTH,HEIGHT" is some other tool's.
std::optional<glm::ivec2> ParseCell(const std::string& text) {
  const std::pair<std::string, std::string> sides = absl::StrSplit(text, ',');
  glm::ivec2 cell{0};
  if (absl::SimpleAtoi(sides.first, &cell.x) &&
      absl::SimpleAtoi(sides.second, &cell.y) && cell.x > 0 && cell.y > 0) {
    return cell;
  }
  return std::nullopt;
}

// What sprite tools note beside the pixels.
absl::Status ReadNote(std::string_view type, std::string_view data,
                      ImageHeader& header) {
  constexpr std::string_view kCellKeyword("FrameSize\0", 10);
  if (type == "grAb") {
    ASSIGN_OR_RETURN(header.origin, ReadGrab(data));
  } else if ((type == "tEXt" || type == "zTXt" || type == "iTXt") &&
             data.starts_with(kCellKeyword)) {
    header.cell = ParseCell(TextOf(type, data.substr(kCellKeyword.size())));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PngChunks> ReadPngChunks(std::string_view bytes) {
  ByteReader file(bytes, kSignatureBytes);
  PngChunks chunks;
  bool animated = false;
  for (bool first = true;; first = false) {
    const int64_t length = ReadBig32(file);
    const std::string_view type = file.Take(4);
    if (type == "IEND" && !first) break;
    const std::string_view data = file.Take(length);
    file.Take(sizeof(uint32_t));
    if (!file.ok()) return ImageCutShort();
    ByteReader fields(data);
    if (first) {
      const int64_t width = ReadBig32(fields);
      const int64_t height = ReadBig32(fields);
      if (type != "IHDR" || fields.remaining() < 2) {
        return InvalidArgument("the PNG's header is damaged; save it again");
      }
      RETURN_IF_ERROR(CheckClaim(width, height, 1, std::ssize(bytes)));
      chunks.header.size = {width, height};
      chunks.pixel_format = data.substr(kSizeBytes);
    } else if (type == "PLTE") {
      chunks.palette = data;
    } else if (type == "tRNS") {
      chunks.transparency = data;
    } else if (type == "eXIf") {
      chunks.header.orientation = ExifOrientation(data);
    } else if (type == "acTL") {
      animated = true;
      fields.Take(sizeof(uint32_t));
      chunks.header.loops = ReadBig32(fields) != 1;
    } else if (type == "fcTL" && animated) {
      RETURN_IF_ERROR(AddPatch(data, chunks));
    } else if (!chunks.patches.empty() && (type == "IDAT" || type == "fdAT")) {
      // An IDAT before any fcTL is only for viewers that know no APNG.
      if (type == "fdAT") fields.Take(kSequenceBytes);
      chunks.patches.back().data.push_back(fields.Take(fields.remaining()));
    } else {
      RETURN_IF_ERROR(ReadNote(type, data, chunks.header));
    }
  }
  RETURN_IF_ERROR(CheckClaim(chunks.header.size.x, chunks.header.size.y,
                             std::ssize(chunks.patches), std::ssize(bytes)));
  return chunks;
}

}  // namespace eyebake
