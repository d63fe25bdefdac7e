// libspng and libpng both compress with zlib, which would take most of a bake's
// time. The container is simple, so we frame libdeflate's output ourselves.

#include <libdeflate.h>

#include <algorithm>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

enum class ColorType : char { kGrey = 0, kRgba = 6 };

// On sprite sheets, Paeth's filter at level 6 saves 0 to 20% of the bytes and
// takes up to twice as long.
constexpr int kCompressionLevel = 1;
constexpr uint8_t kUpFilter = 2;

void AppendBigEndian(uint32_t value, std::string& out) {
  for (int shift = 24; shift >= 0; shift -= 8) {
    out.push_back(static_cast<char>(value >> shift));
  }
}

void AppendChunk(std::string_view type, std::string_view data,
                 std::string& out) {
  AppendBigEndian(data.size(), out);
  const size_t start = out.size();
  out.append(type).append(data);
  AppendBigEndian(libdeflate_crc32(0, &out[start], out.size() - start), out);
}

std::string Png(int width, int height, ColorType type, char bits,
                std::span<const uint8_t> filtered) {
  const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)>
      compressor(libdeflate_alloc_compressor(kCompressionLevel),
                 libdeflate_free_compressor);
  if (compressor == nullptr) throw std::bad_alloc();
  const size_t bound =
      libdeflate_zlib_compress_bound(compressor.get(), filtered.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(bound);
  const size_t size = libdeflate_zlib_compress(
      compressor.get(), filtered.data(), filtered.size(), packed.get(), bound);

  std::string header;
  AppendBigEndian(width, header);
  AppendBigEndian(height, header);
  header.append({bits, static_cast<char>(type), 0, 0, 0});
  std::string png = "\x89PNG\r\n\x1a\n";
  png.reserve(size + 64);
  AppendChunk("IHDR", header, png);
  AppendChunk("IDAT", {packed.get(), size}, png);
  AppendChunk("IEND", "", png);
  return png;
}

// Takes an image's rows from the top, each as its difference from the last.
template <typename Pixel>
class Encoder {
 public:
  Encoder(int width, int height)
      : width_(width), height_(height), above_(width * sizeof(Pixel)) {
    CHECK(width > 0 && height > 0);
    filtered_.reserve((above_.size() + 1) * height);
  }

  void Append(const Image<Pixel>& strip) {
    CHECK(strip.width() == width_);
    // PNG is big-endian.
    constexpr size_t kSwap = std::is_same_v<Pixel, uint16_t> ? 1 : 0;
    const size_t stride = above_.size();
    for (int y = 0; y < strip.height(); ++y) {
      const auto* row = reinterpret_cast<const uint8_t*>(strip.row(y).data());
      const uint8_t* above = above_.data();
      filtered_.push_back(kUpFilter);
      filtered_.resize(filtered_.size() + stride);
      uint8_t* __restrict out = &filtered_[filtered_.size() - stride];
      for (size_t i = 0; i < stride; i += 1 + kSwap) {
        out[i] = row[i + kSwap] - above[i + kSwap];
        out[i + kSwap] = row[i] - above[i];
      }
      std::copy_n(row, stride, above_.begin());
    }
  }

  std::string Finish() const {
    CHECK(filtered_.size() == (above_.size() + 1) * height_);
    constexpr bool kColor = std::is_same_v<Pixel, Rgba>;
    return Png(width_, height_, kColor ? ColorType::kRgba : ColorType::kGrey,
               kColor ? 8 : 8 * sizeof(Pixel), filtered_);
  }

 private:
  int width_;
  int height_;
  std::vector<uint8_t> above_;
  std::vector<uint8_t> filtered_;
};

template <typename Pixel>
std::string Encode(const Image<Pixel>& image) {
  Encoder<Pixel> encoder(image.width(), image.height());
  encoder.Append(image);
  return encoder.Finish();
}

}  // namespace

std::string EncodePng(const Image<Rgba>& image) { return Encode(image); }
std::string EncodePng(const Image<uint8_t>& grey) { return Encode(grey); }
std::string EncodePng(const Image<uint16_t>& grey) { return Encode(grey); }

template <typename Pixel>
std::string EncodePngStrips(int count,
                            const std::function<Image<Pixel>(int)>& strip) {
  const Image<Pixel> first = strip(0);
  Encoder<Pixel> encoder(first.width(), first.height() * count);
  encoder.Append(first);
  for (int i = 1; i < count; ++i) encoder.Append(strip(i));
  return encoder.Finish();
}

template std::string EncodePngStrips(int,
                                     const std::function<Image<Rgba>(int)>&);
template std::string EncodePngStrips(int,
                                     const std::function<Image<uint8_t>(int)>&);
template std::string EncodePngStrips(
    int, const std::function<Image<uint16_t>(int)>&);

}  // namespace eyebake
