// GraphicsMagick lists a GIF's frames only by decoding them all, and trusts
// each one's size. So the blocks are walked here, and it gets each frame as a
// GIF of its own.

#include <glm/common.hpp>
#include <string>
#include <utility>
#include <vector>

#include "client/import/codecs/canvas.h"
#include "client/import/codecs/codec.h"
#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

// Flags, a delay and a transparent index.
constexpr size_t kControlBytes = 4;

struct GifPatch {
  // The graphic control extension's one block, or empty.
  std::string_view control;
  // From its descriptor to the end of its pixels.
  std::string_view image;
  glm::ivec2 corner{0};
  glm::ivec2 size{0};
};

struct GifBlocks {
  ImageHeader header;
  // The start of the file, to the end of its palette.
  std::string_view screen;
  std::vector<GifPatch> patches;
};

glm::ivec2 ReadPair(ByteReader& file) {
  const int x = file.Read<uint16_t>();
  return {x, file.Read<uint16_t>()};
}

void SkipPalette(uint8_t flags, ByteReader& file) {
  if ((flags & 0x80) != 0) file.Take(size_t{6} << (flags & 7));
}

// The next of a run of blocks; empty at its end.
std::string_view NextBlock(ByteReader& file) {
  return file.Take(file.Read<uint8_t>());
}

void SkipBlocks(ByteReader& file) {
  while (!NextBlock(file).empty()) continue;
}

// Both the delay and the count of loops follow one other byte.
int NumberIn(std::string_view block) {
  return ByteReader(block, 1).Read<uint16_t>();
}

void ReadExtension(ByteReader& file, std::string_view& control, bool& loops) {
  constexpr uint8_t kGraphicControl = 0xF9;
  const auto label = file.Read<uint8_t>();
  std::string_view block = NextBlock(file);
  if (label == kGraphicControl && block.size() == kControlBytes)
    control = block;
  if (block == "NETSCAPE2.0") {
    block = NextBlock(file);
    loops = NumberIn(block) != 1;
  }
  if (!block.empty()) SkipBlocks(file);
}

GifPatch ReadPatch(std::string_view bytes, ByteReader& file) {
  const size_t start = file.offset();
  GifPatch patch{.corner = ReadPair(file), .size = ReadPair(file)};
  SkipPalette(file.Read<uint8_t>(), file);
  // The width of the first LZW code.
  file.Take(1);
  SkipBlocks(file);
  patch.image = bytes.substr(start, file.offset() - start);
  return patch;
}

// The canvas is widened to hold the first frame.
absl::Status FillHeader(int64_t file_bytes, GifBlocks& gif) {
  constexpr int kMsPerTick = 10;
  if (gif.patches.empty()) return ImageCutShort();
  ImageHeader& header = gif.header;
  header.size =
      glm::max(header.size, gif.patches[0].corner + gif.patches[0].size);
  glm::ivec2 largest = header.size;
  for (const GifPatch& patch : gif.patches) {
    largest = glm::max(largest, patch.size);
    header.frame_ms.push_back(ShownMs(NumberIn(patch.control) * kMsPerTick));
  }
  return CheckClaim(largest.x, largest.y, std::ssize(gif.patches), file_bytes);
}

absl::StatusOr<GifBlocks> ReadBlocks(std::string_view bytes) {
  constexpr size_t kSignatureBytes = 6;
  ByteReader file(bytes, kSignatureBytes);
  GifBlocks gif{.header = {.size = ReadPair(file), .loops = false}};
  const auto flags = file.Read<uint8_t>();
  // The background's index and the pixels' aspect.
  file.Take(2);
  SkipPalette(flags, file);
  gif.screen = bytes.substr(0, file.offset());
  std::string_view control;
  // As in viewers, a stray byte between blocks is passed over.
  for (char kind = 0; kind != ';'; kind = file.Read<char>()) {
    if (!file.ok()) return ImageCutShort();
    if (kind == '!') ReadExtension(file, control, gif.header.loops);
    if (kind == ',') {
      gif.patches.emplace_back(ReadPatch(bytes, file)).control =
          std::exchange(control, {});
    }
  }
  RETURN_IF_ERROR(FillHeader(std::ssize(bytes), gif));
  return gif;
}

std::string StillGif(const GifBlocks& gif, const GifPatch& patch) {
  std::string still(gif.screen);
  if (!patch.control.empty())
    still.append("!\xF9\x04").append(patch.control) += '\0';
  return still.append(",").append(patch.image).append(";");
}

Disposal DisposalOf(const GifPatch& patch) {
  const int method = ByteReader(patch.control).Read<uint8_t>() >> 2 & 7;
  if (method == 2) return Disposal::kClear;
  return method == 3 ? Disposal::kRestore : Disposal::kKeep;
}

absl::StatusOr<ImageHeader> GifHeader(std::string_view bytes) {
  ASSIGN_OR_RETURN(GifBlocks gif, ReadBlocks(bytes));
  return std::move(gif.header);
}

absl::StatusOr<std::vector<Bitmap>> DecodeGifBitmaps(std::string_view bytes,
                                                     Samples samples) {
  ASSIGN_OR_RETURN(const GifBlocks gif, ReadBlocks(bytes));
  // Only a still that fills its canvas keeps its palette's indices.
  if (gif.patches.size() == 1 && gif.patches[0].size == gif.header.size) {
    return kMagickCodec.decode(StillGif(gif, gif.patches[0]), samples);
  }
  AnimationCanvas canvas(gif.header.size);
  std::vector<Bitmap> frames;
  for (const GifPatch& patch : gif.patches) {
    ASSIGN_OR_RETURN(
        std::vector<Bitmap> still,
        kMagickCodec.decode(StillGif(gif, patch), Samples::kColors));
    frames.push_back({canvas.Show(std::move(still[0].colors),
                                  {patch.corner, DisposalOf(patch)})});
  }
  return frames;
}

}  // namespace

const Codec kGifCodec = {GifHeader, DecodeGifBitmaps};

}  // namespace eyebake
