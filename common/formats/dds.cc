#include "common/formats/dds.h"

#include <squish.h>
#include <stb_dxt.h>

#include <array>

#include "common/bytes.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr std::string_view kMagic = "DDS ";
constexpr size_t kHeaderBytes = 128;
constexpr size_t kSizeOffset = 12;
constexpr size_t kPixelFormatOffset = 80;
constexpr uint32_t kHasAlpha = 0x1;
constexpr uint32_t kHasFourCc = 0x4;
constexpr uint32_t kIsLuminance = 0x20000;
constexpr int kBlockSide = 4;

struct Header {
  glm::ivec2 size;
  uint32_t flags;
  std::string_view four_cc;
  uint32_t bits_per_pixel;
  // Red, green, blue and alpha.
  std::array<uint32_t, 4> masks;
};

absl::Status CutShort() {
  return InvalidArgument("the DDS texture is cut short; save or copy it again");
}

absl::StatusOr<Header> ReadHeader(std::string_view bytes) {
  if (!bytes.starts_with(kMagic)) return InvalidArgument("not a DDS texture");
  if (bytes.size() < kHeaderBytes) return CutShort();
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

int BlocksAcross(int pixels) { return (pixels + kBlockSide - 1) / kBlockSide; }

absl::StatusOr<Image<Rgba>> DecodeBlocks(const Header& header,
                                         std::string_view data) {
  const int kind = header.four_cc == "DXT1"   ? squish::kDxt1
                   : header.four_cc == "DXT3" ? squish::kDxt3
                   : header.four_cc == "DXT5" ? squish::kDxt5
                                              : 0;
  if (kind == 0) {
    return InvalidArgument(
        "this DDS compression is not read; save it as DXT1, DXT5 or PNG");
  }
  const int64_t blocks =
      int64_t{BlocksAcross(header.size.x)} * BlocksAcross(header.size.y);
  if (std::ssize(data) < blocks * (kind == squish::kDxt1 ? 8 : 16)) {
    return CutShort();
  }
  Image<Rgba> image(header.size.x, header.size.y);
  Image<Rgba> block(kBlockSide, kBlockSide);
  for (int y = 0; y < image.height(); y += kBlockSide) {
    for (int x = 0; x < image.width(); x += kBlockSide) {
      squish::Decompress(&block(0, 0).r, data.data(), kind);
      data.remove_prefix(kind == squish::kDxt1 ? 8 : 16);
      image.Paste(block, x, y);
    }
  }
  return image;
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

std::string EncodeHeader(const Image<Rgba>& image, bool dxt1) {
  constexpr uint32_t kSizeAndFormatAreValid = 0x81007;
  constexpr uint32_t kIsTexture = 0x1000;
  std::string out(kMagic);
  AppendBytes<uint32_t>(kHeaderBytes - kMagic.size(), out);
  AppendBytes<uint32_t>(kSizeAndFormatAreValid, out);
  AppendBytes<uint32_t>(image.height(), out);
  AppendBytes<uint32_t>(image.width(), out);
  AppendBytes<uint32_t>(BlocksAcross(image.width()) *
                            BlocksAcross(image.height()) * (dxt1 ? 8 : 16),
                        out);
  out.resize(kPixelFormatOffset - 4);
  AppendBytes<uint32_t>(32, out);
  AppendBytes<uint32_t>(kHasFourCc, out);
  out += dxt1 ? "DXT1" : "DXT5";
  out.resize(108);
  AppendBytes<uint32_t>(kIsTexture, out);
  out.resize(kHeaderBytes);
  return out;
}

}  // namespace

absl::Status CheckImageSize(int64_t width, int64_t height) {
  if (width > 0 && height > 0 && width <= kMaxImageSide &&
      height <= kMaxImageSide && width * height <= kMaxImagePixels) {
    return absl::OkStatus();
  }
  return InvalidArgument(
      "the image claims to be {} x {}, and the limit is {} a side and {} "
      "pixels",
      width, height, kMaxImageSide, kMaxImagePixels);
}

absl::StatusOr<glm::ivec2> MeasureDds(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(bytes));
  return header.size;
}

absl::StatusOr<Image<Rgba>> DecodeDds(std::string_view bytes) {
  ASSIGN_OR_RETURN(const Header header, ReadHeader(bytes));
  const std::string_view data = bytes.substr(kHeaderBytes);
  return header.flags & kHasFourCc ? DecodeBlocks(header, data)
                                   : DecodePixels(header, data);
}

std::string EncodeDds(const Image<Rgba>& image, BlockFormat format) {
  const bool dxt1 = format == BlockFormat::kDxt1;
  std::string out = EncodeHeader(image, dxt1);
  Image<Rgba> block(kBlockSide, kBlockSide);
  Image<Rgba> previous;
  std::array<unsigned char, 16> packed{};
  for (int y = 0; y < image.height(); y += kBlockSide) {
    for (int x = 0; x < image.width(); x += kBlockSide) {
      block.Paste(image, -x, -y);
      // Much of a sprite atlas is runs of blank blocks.
      if (block != previous) {
        stb_compress_dxt_block(packed.data(), &block(0, 0).r, dxt1 ? 0 : 1,
                               STB_DXT_HIGHQUAL);
        previous = block;
      }
      out.append(packed.begin(), packed.begin() + (dxt1 ? 8 : 16));
    }
  }
  return out;
}

BlockFormat BlockFormatOf(std::string_view bytes) {
  const absl::StatusOr<Header> header = ReadHeader(bytes);
  return header.ok() && header->four_cc == "DXT1" ? BlockFormat::kDxt1
                                                  : BlockFormat::kDxt5;
}

}  // namespace eyebake
