// libspng knows no APNG, so each of its frames is made a PNG of its own.

#include "common/png.h"

#include <zlib.h>

#include <algorithm>
#include <string>

#include "client/import/codecs/canvas.h"
#include "client/import/codecs/codec.h"
#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr size_t kSignatureBytes = 8;
// Of IHDR and fcTL: a width and a height.
constexpr size_t kSizeBytes = 8;
// fcTL and fdAT start with a sequence number.
constexpr size_t kSequenceBytes = 4;

struct Patch {
  std::string_view size;
  Placement placement;
  std::vector<std::string_view> data;
};

struct Chunks {
  ImageHeader header;
  // The rest of IHDR.
  std::string_view pixel_format;
  std::string_view palette;
  std::string_view transparency;
  // Empty for a still image.
  std::vector<Patch> patches;
};

int64_t ReadBig32(ByteReader& reader) {
  return __builtin_bswap32(reader.Read<uint32_t>());
}

absl::Status AddPatch(std::string_view control, Chunks& chunks) {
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

absl::StatusOr<Chunks> ReadChunks(std::string_view bytes) {
  ByteReader file(bytes, kSignatureBytes);
  Chunks chunks;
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
    }
  }
  RETURN_IF_ERROR(CheckClaim(chunks.header.size.x, chunks.header.size.y,
                             std::ssize(chunks.patches), std::ssize(bytes)));
  return chunks;
}

std::string Chunk(std::string_view type, std::string_view data) {
  std::string chunk;
  AppendBytes<uint32_t>(__builtin_bswap32(data.size()), chunk);
  chunk.append(type).append(data);
  const auto* body = reinterpret_cast<const Bytef*>(&chunk[sizeof(uint32_t)]);
  AppendBytes<uint32_t>(
      __builtin_bswap32(crc32(0, body, type.size() + data.size())), chunk);
  return chunk;
}

std::string StillPng(const Chunks& chunks, const Patch& patch) {
  std::string png = "\x89PNG\r\n\x1A\n";
  png += Chunk("IHDR", std::string(patch.size).append(chunks.pixel_format));
  if (!chunks.palette.empty()) png += Chunk("PLTE", chunks.palette);
  if (!chunks.transparency.empty()) png += Chunk("tRNS", chunks.transparency);
  for (const std::string_view data : patch.data) png += Chunk("IDAT", data);
  return png + Chunk("IEND", "");
}

absl::StatusOr<ImageHeader> ReadHeader(std::string_view bytes) {
  ASSIGN_OR_RETURN(Chunks chunks, ReadChunks(bytes));
  return std::move(chunks.header);
}

absl::StatusOr<std::vector<Bitmap>> Decode(std::string_view bytes,
                                           Samples samples) {
  constexpr char kIndexedColor = 3;
  ASSIGN_OR_RETURN(const Chunks chunks, ReadChunks(bytes));
  std::vector<Bitmap> frames;
  if (!chunks.patches.empty()) {
    AnimationCanvas canvas(chunks.header.size);
    for (const Patch& patch : chunks.patches) {
      ASSIGN_OR_RETURN(Image<Rgba> colors, DecodePng(StillPng(chunks, patch)));
      frames.push_back({canvas.Show(std::move(colors), patch.placement)});
    }
    return frames;
  }
  Bitmap& still = frames.emplace_back();
  if (samples == Samples::kLevels) {
    ASSIGN_OR_RETURN(still.levels, DecodePngLevels(bytes));
    return frames;
  }
  ASSIGN_OR_RETURN(still.colors, DecodePng(bytes));
  if (chunks.pixel_format[1] == kIndexedColor) {
    ASSIGN_OR_RETURN(still.indices, DecodePngIndices(bytes));
  }
  return frames;
}

}  // namespace

const Codec kPngCodec = {ReadHeader, Decode};

}  // namespace eyebake
