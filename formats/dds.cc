#include "formats/dds.h"

#include <array>

#include "common/bytes.h"
#include "common/image_size.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr std::string_view kDdsMagic = "DDS ";
constexpr size_t kDdsHeaderBytes = 128;
constexpr size_t kSizeOffset = 12;
constexpr size_t kPixelFormatOffset = 80;
constexpr uint32_t kHasAlpha = 0x1;
constexpr uint32_t kHasFourCc = 0x4;
constexpr uint32_t kIsLuminance = 0x20000;

struct Header {
  glm::ivec2 size;
  uint32_t flags;
  std::string_view four_cc;
  uint32_t bits_per_pixel;
  // Red, green, blue and alpha.
  std::array<uint32_t, 4> masks;
};

std::string_view FourCc(Texture::Format format) {
  if (format == Texture::Format::kDxt1) return "DXT1";
  return format == Texture::Format::kDxt3 ? "DXT3" : "DXT5";
}

size_t BlockBytes(Texture::Format format) {
  return format == Texture::Format::kDxt1 ? 8 : 16;
}

absl::Status CutShort() {
  return InvalidArgument("the DDS texture is cut short; save or copy it again");
}

absl::StatusOr<Header> ReadHeader(std::string_view bytes) {
  if (!bytes.starts_with(kDdsMagic))
    return InvalidArgument("not a DDS texture");
  if (bytes.size() < kDdsHeaderBytes) return CutShort();
  ByteReader size(bytes, kSizeOffset);
  const auto height = size.Read<uint32_t>();
  const auto width = size.Read<uint32_t>();
  RETURN_IF_ERROR(CheckImageSize(width, height));
  ByteReader format(bytes, kPixelFormatOffset);
  Header header{.size = glm::ivec2(width, height),
                .flags = format.Read<uint32_t>(),
                .four_cc = format.Take(4),
                .bits_per_pixel = format.Read<uint32_t>()};
  for (uint32_t& mask : header.masks) mask = format.Read<uint32_t>();
  return header;
}

absl::StatusOr<Texture> ReadBlocks(const Header& header,
                                   std::string_view data) {
  using enum Texture::Format;
  for (const auto format : {kDxt1, kDxt3, kDxt5}) {
    if (header.four_cc != FourCc(format)) continue;
    const glm::ivec2 blocks = BlocksFor(header.size);
    const size_t step = BlockBytes(format);
    if (data.size() < step * blocks.x * blocks.y) return CutShort();
    Texture texture{format, {blocks.x, blocks.y}};
    for (Texture::Block& block : texture.blocks.pixels()) {
      data.remove_prefix(data.copy(block.data(), step));
    }
    return texture;
  }
  return InvalidArgument(
      "this DDS compression is not read; save it as DXT1, DXT5 or PNG");
}

uint8_t Channel(uint32_t pixel, uint32_t mask) {
  return mask == 0 ? 0 : uint64_t{pixel & mask} * 255 / mask;
}

absl::StatusOr<Image<Rgba>> DecodePixels(const Header& header,
                                         std::string_view data) {
  const size_t step = header.bits_per_pixel / 8;
  if (step < 1 || step > 4) {
    return InvalidArgument(
        "a DDS of {} bits a pixel is not read; save it as PNG",
        header.bits_per_pixel);
  }
  if (data.size() < step * header.size.x * header.size.y) return CutShort();
  auto [red, green, blue, alpha] = header.masks;
  if (header.flags & kIsLuminance) green = blue = red;
  Image<Rgba> image(header.size.x, header.size.y);
  for (Rgba& pixel : image.pixels()) {
    uint32_t bits = 0;
    std::memcpy(&bits, data.data(), step);
    data.remove_prefix(step);
    pixel = {Channel(bits, red), Channel(bits, green), Channel(bits, blue),
             header.flags & kHasAlpha ? Channel(bits, alpha) : uint8_t{255}};
  }
  return image;
}

}  // namespace

absl::StatusOr<glm::ivec2> MeasureDds(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(bytes));
  return header.size;
}

absl::StatusOr<Image<Rgba>> DecodeDds(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(bytes));
  const std::string_view data = bytes.substr(kDdsHeaderBytes);
  if (!(header.flags & kHasFourCc)) return DecodePixels(header, data);
  ASSIGN_OR_RETURN(const Texture texture, ReadBlocks(header, data));
  return Decompress(texture, {0, 0, header.size.x, header.size.y});
}

absl::StatusOr<Texture> ParseDdsTexture(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(bytes));
  return ReadBlocks(header, bytes.substr(kDdsHeaderBytes));
}

std::string WriteDds(const Texture& texture) {
  constexpr uint32_t kSizeAndFormatAreValid = 0x81007;
  constexpr uint32_t kPixelFormatBytes = 32;
  constexpr size_t kCapabilitiesOffset = 108;
  constexpr uint32_t kIsTexture = 0x1000;
  const size_t step = BlockBytes(texture.format);
  std::string out(kDdsMagic);
  AppendBytes<uint32_t>(kDdsHeaderBytes - kDdsMagic.size(), out);
  AppendBytes<uint32_t>(kSizeAndFormatAreValid, out);
  AppendBytes<uint32_t>(texture.size().y, out);
  AppendBytes<uint32_t>(texture.size().x, out);
  AppendBytes<uint32_t>(texture.blocks.pixels().size() * step, out);
  out.resize(kPixelFormatOffset - sizeof kPixelFormatBytes);
  AppendBytes<uint32_t>(kPixelFormatBytes, out);
  AppendBytes<uint32_t>(kHasFourCc, out);
  out += FourCc(texture.format);
  out.resize(kCapabilitiesOffset);
  AppendBytes<uint32_t>(kIsTexture, out);
  out.resize(kDdsHeaderBytes);
  for (const Texture::Block& block : texture.blocks.pixels()) {
    out.append(block.data(), step);
  }
  return out;
}

}  // namespace eyebake
