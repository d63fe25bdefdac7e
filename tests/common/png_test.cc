// Our PNG functions, against plain calls of libspng.

#include "common/png.h"

#include <gtest/gtest.h>
#include <spng.h>

#include <bit>
#include <random>

namespace eyebake {
namespace {

using Bytes = std::vector<uint8_t>;
using Context = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

// Stretches of background, of one value, of noise, and of bytes so uneven in
// number that Huffman's code for them is too long for deflate.
Bytes Patchy(size_t size, std::mt19937& random) {
  Bytes bytes;
  while (bytes.size() < size) {
    const uint32_t kind = random() % 4;
    const uint8_t value = random();
    for (uint32_t n = random() % (1 << random() % 14); n > 0; --n) {
      const uint8_t choices[] = {
          0, value, static_cast<uint8_t>(random()),
          static_cast<uint8_t>(std::countr_zero(random()))};
      bytes.push_back(choices[kind]);
    }
  }
  bytes.resize(size);
  return bytes;
}

Bytes TheirDecode(const std::string& png, int format) {
  const Context context(spng_ctx_new(0), spng_ctx_free);
  spng_set_png_buffer(context.get(), png.data(), png.size());
  size_t size = 0;
  EXPECT_EQ(spng_decoded_image_size(context.get(), format, &size), 0);
  Bytes bytes(size);
  EXPECT_EQ(spng_decode_image(context.get(), bytes.data(), size, format, 0), 0);
  return bytes;
}

std::string TheirEncode(const Bytes& bytes, spng_ihdr header, int filters) {
  const Context context(spng_ctx_new(SPNG_CTX_ENCODER), spng_ctx_free);
  spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_set_ihdr(context.get(), &header);
  spng_set_option(context.get(), SPNG_FILTER_CHOICE, filters);
  int error = spng_encode_image(context.get(), bytes.data(), bytes.size(),
                                SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
  size_t size = 0;
  const std::unique_ptr<void, void (*)(void*)> png(
      spng_get_png_buffer(context.get(), &size, &error), std::free);
  return {static_cast<char*>(png.get()), size};
}

template <typename Pixel>
Bytes BytesOf(const Image<Pixel>& image) {
  const auto* first = reinterpret_cast<const uint8_t*>(image.pixels().data());
  return {first, first + image.pixels().size_bytes()};
}

template <typename Pixel>
void ExpectTheyRead(int width, int height, std::mt19937& random) {
  Image<Pixel> image(width, height);
  const Bytes bytes = Patchy(image.pixels().size_bytes(), random);
  std::ranges::copy(bytes, reinterpret_cast<uint8_t*>(image.pixels().data()));
  EXPECT_TRUE(TheirDecode(EncodePng(image), SPNG_FMT_PNG) == bytes)
      << width << " x " << height << " x " << sizeof(Pixel);
}

TEST(Png, LibspngReadsWhatWeWrite) {
  std::mt19937 random(1);
  for (int width = 1; width < 3000; width += 1 + width / 4) {
    for (const int height : {1, 2, 90}) {
      ExpectTheyRead<uint8_t>(width, height, random);
      ExpectTheyRead<uint16_t>(width, height, random);
      ExpectTheyRead<Rgba>(width, height, random);
    }
  }
}

TEST(Png, EveryLengthOfRunSurvives) {
  for (int width = 1; width < 8 * 260; width += 7) {
    EXPECT_EQ(TheirDecode(EncodePng(Image<uint8_t>(width, 1)), SPNG_FMT_PNG),
              Bytes(width));
  }
}

TEST(Png, WeReadWhatLibspngWritesWithEachFilter) {
  std::mt19937 random(2);
  for (const auto& [type, channels] : {std::pair{0, 1}, {2, 3}, {6, 4}}) {
    for (const int filters :
         {SPNG_FILTER_CHOICE_NONE, SPNG_FILTER_CHOICE_SUB,
          SPNG_FILTER_CHOICE_UP, SPNG_FILTER_CHOICE_AVG,
          SPNG_FILTER_CHOICE_PAETH, SPNG_FILTER_CHOICE_ALL}) {
      for (const uint32_t width : {1, 7, 8, 24, 25, 300}) {
        const spng_ihdr header{width, 40, 8, static_cast<uint8_t>(type)};
        const std::string png = TheirEncode(
            Patchy(size_t{width} * 40 * channels, random), header, filters);
        const auto image = DecodePng(png);
        ASSERT_TRUE(image.ok());
        EXPECT_TRUE(BytesOf(*image) == TheirDecode(png, SPNG_FMT_RGBA8))
            << "type " << type << ", filters " << filters << ", width "
            << width;
      }
    }
  }
}

TEST(Png, GrayOfEitherDepthGivesSixteenBitLevels) {
  const auto levels = [](const Bytes& bytes, uint8_t bits) {
    const Image<uint16_t> image =
        DecodePngLevels(
            TheirEncode(bytes, {3, 1, bits}, SPNG_FILTER_CHOICE_ALL))
            .value();
    return std::vector(image.pixels().begin(), image.pixels().end());
  };
  EXPECT_EQ(levels({0, 1, 255}, 8), (std::vector<uint16_t>{0, 257, 65535}));
  EXPECT_EQ(levels({0, 0, 0x34, 0x12, 255, 0}, 16),
            (std::vector<uint16_t>{0, 0x1234, 255}));
}

TEST(Png, AnyFlippedBitIsRefusedOrHarmless) {
  const Image<Rgba> image(5, 3, {1, 2, 3, 4});
  const std::string png = EncodePng(image);
  for (size_t bit = 0; bit < 8 * png.size(); ++bit) {
    std::string damaged = png;
    damaged[bit / 8] ^= 1 << bit % 8;
    EXPECT_TRUE(DecodePng(damaged).value_or(image) == image) << bit;
  }
}

}  // namespace
}  // namespace eyebake
