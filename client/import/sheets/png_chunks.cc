#include "client/import/sheets/png_chunks.h"

#include <spng.h>

#include <memory>
#include <vector>

#include "client/import/art/art.h"
#include "client/text/text.h"
#include "common/bytes.h"
#include "common/files.h"
#include "common/status.h"

namespace eyebake {
namespace {

absl::Status Damaged(int error) {
  return InvalidArgument("the PNG is damaged ({}); save or copy it again",
                         spng_strerror(error));
}

// Chunks may follow the pixels. Gives libspng's error.
int ReadToEnd(spng_ctx* context) {
  constexpr size_t kMaxPixelBytes = 8;
  std::vector<char> row(kMaxImageSide * kMaxPixelBytes);
  int error = spng_decode_image(context, nullptr, 0, SPNG_FMT_RAW,
                                SPNG_DECODE_PROGRESSIVE);
  while (error == 0)
    error = spng_decode_scanline(context, row.data(), row.size());
  return error == SPNG_EOI ? spng_decode_chunks(context) : error;
}

template <typename Chunk>
absl::StatusOr<std::vector<Chunk>> List(int (*get)(spng_ctx*, Chunk*,
                                                   uint32_t*),
                                        spng_ctx* context) {
  uint32_t count = 0;
  int error = get(context, nullptr, &count);
  std::vector<Chunk> chunks(count);
  if (error == 0 && count > 0) error = get(context, chunks.data(), &count);
  if (error == 0 || error == SPNG_ECHUNKAVAIL) return chunks;
  return Damaged(error);
}

absl::StatusOr<glm::ivec2> ReadGrab(const spng_unknown_chunk& chunk) {
  constexpr int kFarthest = 2 * kMaxFrameSide;
  ByteReader reader(
      std::string_view(static_cast<const char*>(chunk.data), chunk.length));
  glm::ivec2 origin{0};
  for (const int axis : {0, 1}) {
    origin[axis] =
        static_cast<int32_t>(__builtin_bswap32(reader.Read<uint32_t>()));
    if (!reader.ok() || origin[axis] < -kFarthest || origin[axis] > kFarthest) {
      return InvalidArgument(
          "its grAb chunk must hold two offsets of at most {} px; set them "
          "again",
          kFarthest);
    }
  }
  return origin;
}

std::optional<int> Count(std::string_view text) {
  return WholeNumber(ParseNumber(Stripped(text)), 1, kMaxImageSide);
}

// Text that does not read as numbers is some other tool's.
void ReadTextChunk(const spng_text& chunk, PngChunks& found) {
  const std::string_view keyword = chunk.keyword;
  const std::string_view text = chunk.text ? chunk.text : "";
  if (keyword == "FrameAmount") found.frame_count = Count(text);
  const size_t comma = text.find(',');
  if (keyword != "FrameSize" || comma == text.npos) return;
  const std::optional<int> width = Count(text.substr(0, comma));
  const std::optional<int> height = Count(text.substr(comma + 1));
  if (width && height) found.frame_size = {*width, *height};
}

}  // namespace

absl::StatusOr<PngChunks> ParsePngChunks(std::string_view bytes) {
  constexpr size_t kMaxChunkBytes = 64 << 20;
  PngChunks found;
  // A search is far quicker than passing over the pixels.
  const auto has = [&](std::string_view word) {
    return bytes.find(word) != bytes.npos;
  };
  if (!bytes.starts_with("\x89PNG") || !(has("grAb") || has("FrameSize")))
    return found;
  const std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context(spng_ctx_new(0),
                                                               spng_ctx_free);
  spng_set_chunk_limits(context.get(), kMaxChunkBytes, kMaxChunkBytes);
  spng_set_option(context.get(), SPNG_KEEP_UNKNOWN_CHUNKS, 1);
  spng_set_png_buffer(context.get(), bytes.data(), bytes.size());
  spng_set_image_limits(context.get(), kMaxImageSide, kMaxImageSide);
  if (const int error = ReadToEnd(context.get())) return Damaged(error);
  ASSIGN_OR_RETURN(const auto unknown,
                   List(spng_get_unknown_chunks, context.get()));
  for (const spng_unknown_chunk& chunk : unknown) {
    if (std::string_view(reinterpret_cast<const char*>(chunk.type),
                         sizeof chunk.type) != "grAb")
      continue;
    ASSIGN_OR_RETURN(found.origin, ReadGrab(chunk));
  }
  ASSIGN_OR_RETURN(const auto texts, List(spng_get_text, context.get()));
  for (const spng_text& chunk : texts) ReadTextChunk(chunk, found);
  return found;
}

absl::StatusOr<PngChunks> ReadPngChunks(const std::filesystem::path& path) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(path));
  return InFile(ParsePngChunks(bytes), path.native());
}

}  // namespace eyebake
