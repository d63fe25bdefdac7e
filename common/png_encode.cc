// libspng and libpng both compress with zlib, which would take most of a bake's
// time. The container is simple, so we frame libdeflate's output ourselves.

#include <libdeflate.h>

#include <memory>

#include "common/png.h"
#include "common/status.h"

namespace eyebake {
namespace {

enum class ColorType : char { kGrey = 0, kRgba = 6 };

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

// Each row as its difference from the row above.
std::vector<uint8_t> Filtered(const uint8_t* bytes, size_t stride, int rows) {
  std::vector<uint8_t> filtered((stride + 1) * rows);
  const std::vector<uint8_t> zeros(stride);
  const uint8_t* above = zeros.data();
  for (int y = 0; y < rows; ++y) {
    const uint8_t* row = bytes + y * stride;
    uint8_t* __restrict out = &filtered[y * (stride + 1)];
    *out++ = kUpFilter;
    for (size_t i = 0; i < stride; ++i) out[i] = row[i] - above[i];
    above = row;
  }
  return filtered;
}

template <typename Pixel>
std::string Encode(const Image<Pixel>& image, ColorType type, char bits) {
  CHECK(!image.empty());
  const std::vector<uint8_t> filtered =
      Filtered(reinterpret_cast<const uint8_t*>(image.pixels().data()),
               image.row(0).size_bytes(), image.height());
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
  AppendBigEndian(image.width(), header);
  AppendBigEndian(image.height(), header);
  header.append({bits, static_cast<char>(type), 0, 0, 0});
  std::string png = "\x89PNG\r\n\x1a\n";
  png.reserve(size + 64);
  AppendChunk("IHDR", header, png);
  AppendChunk("IDAT", {packed.get(), size}, png);
  AppendChunk("IEND", "", png);
  return png;
}

}  // namespace

std::string EncodePng(const Image<Rgba>& image) {
  return Encode(image, ColorType::kRgba, 8);
}

std::string EncodePng(const Image<uint8_t>& grey) {
  return Encode(grey, ColorType::kGrey, 8);
}

std::string EncodePng(const Image<uint16_t>& grey) {
  Image<uint16_t> big_endian = grey;
  for (uint16_t& level : big_endian.pixels()) level = level << 8 | level >> 8;
  return Encode(big_endian, ColorType::kGrey, 16);
}

}  // namespace eyebake
