#include "client/import/codecs/gif_header.h"

#include <glm/common.hpp>
#include <utility>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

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

void ReadExtension(ByteReader& file, int& delay_ms, bool& loops) {
  constexpr uint8_t kGraphicControl = 0xF9;
  constexpr int kMsPerTick = 10;
  const auto label = file.Read<uint8_t>();
  std::string_view block = NextBlock(file);
  if (label == kGraphicControl) delay_ms = NumberIn(block) * kMsPerTick;
  if (block == "NETSCAPE2.0") {
    block = NextBlock(file);
    loops = NumberIn(block) != 1;
  }
  if (!block.empty()) SkipBlocks(file);
}

}  // namespace

absl::StatusOr<ImageHeader> ReadGifHeader(std::string_view bytes) {
  constexpr size_t kSignatureBytes = 6;
  ByteReader file(bytes, kSignatureBytes);
  ImageHeader header{.size = ReadPair(file), .loops = false};
  const auto flags = file.Read<uint8_t>();
  // The background's index and the pixels' aspect.
  file.Take(2);
  SkipPalette(flags, file);
  glm::ivec2 largest{0};
  int delay_ms = 0;
  // As in viewers, a stray byte between blocks is passed over.
  for (char kind = 0; kind != ';'; kind = file.Read<char>()) {
    if (!file.ok()) return ImageCutShort();
    if (kind == '!') ReadExtension(file, delay_ms, header.loops);
    if (kind != ',') continue;
    const glm::ivec2 corner = ReadPair(file);
    const glm::ivec2 size = ReadPair(file);
    SkipPalette(file.Read<uint8_t>(), file);
    // The width of the first LZW code.
    file.Take(1);
    SkipBlocks(file);
    if (header.frame_ms.empty()) {
      header.size = glm::max(header.size, corner + size);
    }
    largest = glm::max(largest, glm::max(header.size, size));
    header.frame_ms.push_back(ShownMs(std::exchange(delay_ms, 0)));
  }
  if (header.frame_ms.empty()) return ImageCutShort();
  RETURN_IF_ERROR(CheckClaim(largest.x, largest.y, std::ssize(header.frame_ms),
                             std::ssize(bytes)));
  return header;
}

}  // namespace eyebake
