#include "formats/texture.h"

#include <squish.h>
#include <stb_dxt.h>

namespace eyebake {
namespace {

using enum Texture::Format;

int SquishFlags(Texture::Format format) {
  if (format == kDxt1) return squish::kDxt1;
  return format == kDxt3 ? squish::kDxt3 : squish::kDxt5;
}

void DecodeBlock(const Texture::Block& block, Texture::Format format,
                 std::span<Rgba> pixels) {
  if (format != kMask) {
    squish::Decompress(&pixels[0].r, block.data(), SquishFlags(format));
    return;
  }
  std::ranges::transform(block, pixels.begin(), [](uint8_t level) {
    return Rgba{level, level, level, 255};
  });
}

// stb_dxt comes close to libsquish's best fit in a small part of its time.
Texture::Block EncodeBlock(std::span<const Rgba> pixels, Texture::Format format,
                           bool alpha_is_coverage) {
  Texture::Block block{};
  const auto [least, most] = std::ranges::minmax(pixels, {}, &Rgba::a);
  if (format == kMask) {
    std::ranges::transform(pixels, block.begin(), [](Rgba pixel) {
      return pixel.r < 128 ? '\0' : '\xFF';
    });
  } else if (alpha_is_coverage &&
             (format == kDxt1 ? least.a < 128 : least.a < most.a)) {
    // stb_dxt has no clear pixel in DXT1, and elsewhere would give the clear
    // pixels' black one of an edge's four colours.
    squish::Compress(&pixels[0].r, block.data(),
                     SquishFlags(format) | squish::kWeightColourByAlpha);
  } else if (format == kDxt3) {
    squish::Compress(&pixels[0].r, block.data(),
                     squish::kDxt3 | squish::kColourRangeFit);
  } else {
    stb_compress_dxt_block(reinterpret_cast<unsigned char*>(block.data()),
                           &pixels[0].r, format == kDxt5, STB_DXT_HIGHQUAL);
  }
  return block;
}

}  // namespace

Image<Rgba> Decompress(const Texture& texture, const Rect& rect) {
  Image<Rgba> image(rect.width, rect.height);
  Image<Rgba> pixels(kBlockSide, kBlockSide);
  const glm::ivec2 end = BlocksFor({rect.x + rect.width, rect.y + rect.height});
  for (int y = rect.y / kBlockSide; y < end.y; ++y) {
    for (int x = rect.x / kBlockSide; x < end.x; ++x) {
      if (!texture.blocks.Contains(x, y)) continue;
      DecodeBlock(texture.blocks(x, y), texture.format, pixels.pixels());
      image.Paste(pixels, x * kBlockSide - rect.x, y * kBlockSide - rect.y);
    }
  }
  return image;
}

Texture Compress(const Image<Rgba>& image, Texture::Format format,
                 bool alpha_is_coverage) {
  const glm::ivec2 count = BlocksFor({image.width(), image.height()});
  Texture texture{format, {count.x, count.y}};
  for (int y = 0; y < count.y; ++y) {
    for (int x = 0; x < count.x; ++x) {
      const Image<Rgba> pixels =
          image.Crop({x * kBlockSide, y * kBlockSide, kBlockSide, kBlockSide});
      texture.blocks(x, y) =
          EncodeBlock(pixels.pixels(), format, alpha_is_coverage);
    }
  }
  return texture;
}

}  // namespace eyebake
