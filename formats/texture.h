// Textures kept as 4 x 4 blocks, so that a part can be decoded, or moved to
// another texture without being compressed a second time.

#ifndef EYEBAKE_FORMATS_TEXTURE_H_
#define EYEBAKE_FORMATS_TEXTURE_H_

#include <array>
#include <glm/vec2.hpp>

#include "common/image.h"

namespace eyebake {

inline constexpr int kBlockSide = 4;

struct Texture {
  // A mask's block is its 16 levels, row by row.
  enum class Format { kDxt1, kDxt3, kDxt5, kMask };
  // DXT1 uses the first half.
  using Block = std::array<char, 16>;

  glm::ivec2 size() const {
    return glm::ivec2(blocks.width(), blocks.height()) * kBlockSide;
  }

  Format format = Format::kDxt5;
  Image<Block> blocks;
};

inline glm::ivec2 BlocksFor(glm::ivec2 pixels) {
  return (pixels + kBlockSide - 1) / kBlockSide;
}

// What lies outside the texture is transparent. A mask comes out opaque grey.
// `rect` must not start left of the texture, or above it.
Image<Rgba> Decompress(const Texture& texture, const Rect& rect);

// DXT1 keeps one bit of an alpha that is coverage, and drops any other. A mask
// keeps red alone, as 0 or 255.
Texture Compress(const Image<Rgba>& image, Texture::Format format,
                 bool alpha_is_coverage = false);

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_TEXTURE_H_
