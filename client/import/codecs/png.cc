// libspng knows no APNG, so each of its frames is made a PNG of its own.

#include "common/png.h"

#include <zlib.h>

#include <array>
#include <string>

#include "client/import/codecs/canvas.h"
#include "client/import/codecs/codec.h"
#include "client/import/codecs/png_chunks.h"
#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

std::string Chunk(std::string_view type, std::string_view data) {
  std::string chunk;
  AppendBytes<uint32_t>(__builtin_bswap32(data.size()), chunk);
  chunk.append(type).append(data);
  const auto* body = reinterpret_cast<const Bytef*>(&chunk[sizeof(uint32_t)]);
  AppendBytes<uint32_t>(
      __builtin_bswap32(crc32(0, body, type.size() + data.size())), chunk);
  return chunk;
}

std::string StillPng(const PngChunks& chunks, const PngPatch& patch) {
  std::string png = "\x89PNG\r\n\x1A\n";
  png += Chunk("IHDR", std::string(patch.size).append(chunks.pixel_format));
  if (!chunks.palette.empty()) png += Chunk("PLTE", chunks.palette);
  if (!chunks.transparency.empty()) png += Chunk("tRNS", chunks.transparency);
  for (const std::string_view data : patch.data) png += Chunk("IDAT", data);
  return png + Chunk("IEND", "");
}

// As in viewers, an index past the palette's end is black.
Image<Rgba> LookUp(const Image<uint8_t>& indices, const PngChunks& chunks) {
  ByteReader levels(chunks.palette);
  ByteReader alphas(chunks.transparency);
  std::array<Rgba, 256> palette;
  for (Rgba& color : palette) {
    color = {levels.Read<uint8_t>(), levels.Read<uint8_t>(),
             levels.Read<uint8_t>(),
             alphas.remaining() > 0 ? alphas.Read<uint8_t>() : uint8_t{255}};
  }
  return MapPixels(indices, [&](uint8_t index) { return palette[index]; });
}

absl::StatusOr<ImageHeader> PngHeader(std::string_view bytes) {
  ASSIGN_OR_RETURN(PngChunks chunks, ReadPngChunks(bytes));
  return std::move(chunks.header);
}

absl::StatusOr<std::vector<Bitmap>> DecodePngBitmaps(std::string_view bytes,
                                                     Samples samples) {
  constexpr char kIndexedColor = 3;
  ASSIGN_OR_RETURN(const PngChunks chunks, ReadPngChunks(bytes));
  std::vector<Bitmap> frames;
  if (!chunks.patches.empty()) {
    AnimationCanvas canvas(chunks.header.size);
    for (const PngPatch& patch : chunks.patches) {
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
  if (chunks.pixel_format[1] == kIndexedColor) {
    ASSIGN_OR_RETURN(still.indices, DecodePngIndices(bytes));
    still.colors = LookUp(still.indices, chunks);
  } else {
    ASSIGN_OR_RETURN(still.colors, DecodePng(bytes));
  }
  return frames;
}

}  // namespace

const Codec kPngCodec = {PngHeader, DecodePngBitmaps};

}  // namespace eyebake
