#include <spng.h>

#include <memory>
#include <vector>

#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

absl::Status Damaged(int error) {
  if (error == SPNG_IO_EOF) {
    return InvalidArgument("the PNG is cut short; save or copy it again");
  }
  return InvalidArgument("the PNG is damaged ({}); save it again",
                         spng_strerror(error));
}

// A PNG whose header has been read and found to be of a size we accept.
class Decoder {
 public:
  static absl::StatusOr<Decoder> Open(std::string_view bytes) {
    if (!bytes.starts_with("\x89PNG")) return InvalidArgument("not a PNG file");
    Decoder decoder;
    spng_ctx* context = decoder.context_.get();
    constexpr size_t kMaxMetadataBytes = size_t{64} << 20;
    spng_set_chunk_limits(context, kMaxMetadataBytes, kMaxMetadataBytes);
    spng_set_png_buffer(context, bytes.data(), bytes.size());
    if (const int error = spng_get_ihdr(context, &decoder.header_)) {
      return Damaged(error);
    }
    const int64_t width = decoder.header_.width;
    const int64_t height = decoder.header_.height;
    if (width > kMaxImageSide || height > kMaxImageSide ||
        width * height > kMaxImagePixels) {
      return InvalidArgument(
          "the image is {} x {}, and the limit is {} a side and {} pixels; "
          "split it",
          width, height, kMaxImageSide, kMaxImagePixels);
    }
    // Deflate packs at most 1032 bytes into one.
    const int64_t least_bytes =
        width * height * decoder.header_.bit_depth / 8 / 1032;
    if (std::ssize(bytes) < least_bytes) return Damaged(SPNG_IO_EOF);
    return decoder;
  }

  const spng_ihdr& header() const { return header_; }

  template <typename Pixel>
  absl::StatusOr<Image<Pixel>> Decode(spng_format format, int width) {
    Image<Pixel> image(width, static_cast<int>(header_.height));
    const std::span<Pixel> pixels = image.pixels();
    if (const int error =
            spng_decode_image(context_.get(), pixels.data(),
                              pixels.size_bytes(), format, SPNG_DECODE_TRNS)) {
      return Damaged(error);
    }
    // The last of the image's checksums is not read until now.
    if (const int error = spng_decode_chunks(context_.get()))
      return Damaged(error);
    return image;
  }

  int width() const { return static_cast<int>(header_.width); }

 private:
  Decoder() : context_(spng_ctx_new(0), spng_ctx_free) {}

  std::unique_ptr<spng_ctx, void (*)(spng_ctx*)> context_;
  spng_ihdr header_{};
};

template <typename Pixel>
Image<uint16_t> Levels(const Image<Pixel>& image, int scale) {
  Image<uint16_t> levels(image.width(), image.height());
  std::ranges::transform(image.pixels(), levels.pixels().begin(),
                         [scale](const Pixel& pixel) {
                           return pixel.a == 0 ? 0 : pixel.r * scale;
                         });
  return levels;
}

}  // namespace

absl::StatusOr<Image<Rgba>> DecodePng(std::string_view bytes) {
  ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(bytes));
  return decoder.Decode<Rgba>(SPNG_FMT_RGBA8, decoder.width());
}

absl::StatusOr<Image<uint16_t>> DecodePngLevels(std::string_view bytes) {
  struct Rgba16 {
    uint16_t r, g, b, a;
  };
  ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(bytes));
  if (decoder.header().bit_depth == 16) {
    ASSIGN_OR_RETURN(const Image<Rgba16> wide,
                     decoder.Decode<Rgba16>(SPNG_FMT_RGBA16, decoder.width()));
    return Levels(wide, 1);
  }
  ASSIGN_OR_RETURN(const Image<Rgba> narrow,
                   decoder.Decode<Rgba>(SPNG_FMT_RGBA8, decoder.width()));
  return Levels(narrow, 257);
}

absl::StatusOr<Image<uint8_t>> DecodePngIndices(std::string_view bytes) {
  ASSIGN_OR_RETURN(Decoder decoder, Decoder::Open(bytes));
  if (decoder.header().color_type != SPNG_COLOR_TYPE_INDEXED) {
    return InvalidArgument("the PNG has no palette");
  }
  const int bits = decoder.header().bit_depth;
  ASSIGN_OR_RETURN(
      const Image<uint8_t> packed,
      decoder.Decode<uint8_t>(SPNG_FMT_PNG, (decoder.width() * bits + 7) / 8));
  Image<uint8_t> indices(decoder.width(), packed.height());
  for (int y = 0; y < indices.height(); ++y) {
    for (int x = 0; x < indices.width(); ++x) {
      const int shift = 8 - bits - x * bits % 8;
      indices(x, y) = (packed(x * bits / 8, y) >> shift) & ((1 << bits) - 1);
    }
  }
  return indices;
}

}  // namespace eyebake
