#include "common/png.h"

#include <spng.h>

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "common/image_size.h"
#include "common/status.h"

namespace eyebake {
namespace {

using Context = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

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
    RETURN_IF_ERROR(CheckImageSize(width, height));
    // Deflate packs at most 1032 bytes into one.
    const int64_t least_bytes =
        width * height * decoder.header_.bit_depth / 8 / 1032;
    if (std::ssize(bytes) < least_bytes) return Damaged(SPNG_IO_EOF);
    return decoder;
  }

  const spng_ihdr& header() const { return header_; }

  bool IsOpaqueGray(int bits) const {
    spng_trns clear{};
    return header_.color_type == SPNG_COLOR_TYPE_GRAYSCALE &&
           header_.bit_depth == bits &&
           spng_get_trns(context_.get(), &clear) == SPNG_ECHUNKAVAIL;
  }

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

  Context context_;
  spng_ihdr header_{};
};

template <typename Pixel>
Image<uint16_t> Levels(const Image<Pixel>& image, int scale) {
  return MapPixels(image, [scale](const Pixel& pixel) -> uint16_t {
    return pixel.a == 0 ? 0 : pixel.r * scale;
  });
}

// Takes an image's rows from the top.
template <typename Pixel>
class Encoder {
 public:
  Encoder(uint32_t width, uint32_t height) {
    constexpr bool kColor = std::is_same_v<Pixel, Rgba>;
    spng_ihdr header{
        width, height, kColor ? 8 : 8 * sizeof(Pixel),
        kColor ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_GRAYSCALE};
    const auto append = [](spng_ctx*, void* png, void* bytes, size_t size) {
      static_cast<std::string*>(png)->append(static_cast<char*>(bytes), size);
      return 0;
    };
    spng_set_png_stream(context_.get(), append, &png_);
    // Sheets are mostly background. A filter doubles the time, to save 5%.
    spng_set_option(context_.get(), SPNG_FILTER_CHOICE, SPNG_DISABLE_FILTERING);
    spng_set_option(context_.get(), SPNG_IMG_COMPRESSION_LEVEL, 1);
    CHECK(spng_set_ihdr(context_.get(), &header) == 0);
    Check(spng_encode_image(context_.get(), nullptr, 0, SPNG_FMT_PNG,
                            SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE));
  }

  // Returns the bytes of the file that are new.
  std::string Append(const Image<Pixel>& strip) {
    for (int y = 0; y < strip.height(); ++y) {
      Check(spng_encode_row(context_.get(), strip.row(y).data(),
                            strip.row(y).size_bytes()));
    }
    return std::exchange(png_, {});
  }

 private:
  // With a sound header, only an allocation can fail.
  static void Check(int error) {
    if (error != 0 && error != SPNG_EOI) throw std::bad_alloc();
  }

  Context context_{spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free};
  std::string png_;
};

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
  // libspng is several times quicker where it has nothing to convert.
  if (decoder.IsOpaqueGray(16))
    return decoder.Decode<uint16_t>(SPNG_FMT_PNG, decoder.width());
  if (decoder.IsOpaqueGray(8)) {
    ASSIGN_OR_RETURN(const Image<uint8_t> gray,
                     decoder.Decode<uint8_t>(SPNG_FMT_PNG, decoder.width()));
    return MapPixels(gray,
                     [](uint8_t level) -> uint16_t { return level * 257; });
  }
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

template <typename Pixel>
std::string EncodePng(const Image<Pixel>& image) {
  return Encoder<Pixel>(image.width(), image.height()).Append(image);
}

template <typename Pixel>
absl::Status WritePngStrips(int count, const StripSource<Pixel>& strip,
                            const ByteSink& sink) {
  std::optional<Encoder<Pixel>> encoder;
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const Image<Pixel> pixels, strip(i));
    if (!encoder) encoder.emplace(pixels.width(), pixels.height() * count);
    RETURN_IF_ERROR(sink(encoder->Append(pixels)));
  }
  return absl::OkStatus();
}

template std::string EncodePng(const Image<Rgba>&);
template std::string EncodePng(const Image<uint8_t>&);
template std::string EncodePng(const Image<uint16_t>&);
template absl::Status WritePngStrips(int, const StripSource<Rgba>&,
                                     const ByteSink&);
template absl::Status WritePngStrips(int, const StripSource<uint8_t>&,
                                     const ByteSink&);
template absl::Status WritePngStrips(int, const StripSource<uint16_t>&,
                                     const ByteSink&);

}  // namespace eyebake
