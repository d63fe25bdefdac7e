#include "common/png_plain.h"

#include <libdeflate.h>
#include <spng.h>

#include <cstring>
#include <memory>
#include <string>

namespace eyebake {
namespace {

uint32_t BigEndian(std::string_view bytes) {
  uint32_t value = 0;
  for (const uint8_t byte : bytes.substr(0, 4)) value = value << 8 | byte;
  return value;
}

// The IDAT chunks' data, if every chunk is sound and none is a colour key.
std::optional<std::string> ReadImageData(std::string_view bytes) {
  constexpr size_t kSignatureBytes = 8;
  // A chunk's size, type and checksum.
  constexpr size_t kFrameBytes = 12;
  std::string compressed;
  for (bytes.remove_prefix(kSignatureBytes); bytes.size() >= kFrameBytes;) {
    const size_t size = BigEndian(bytes);
    if (size > bytes.size() - kFrameBytes) break;
    const std::string_view type = bytes.substr(4, 4);
    const std::string_view data = bytes.substr(8, size);
    if (type == "tRNS" || libdeflate_crc32(0, type.data(), 4 + size) !=
                              BigEndian(bytes.substr(8 + size))) {
      break;
    }
    if (type == "IEND") return compressed;
    if (type == "IDAT") compressed += data;
    bytes.remove_prefix(kFrameBytes + size);
  }
  return std::nullopt;
}

// A pixel's channels, side by side in a vector register.
using Bytes = uint8_t __attribute__((vector_size(4)));
using Lanes = int16_t __attribute__((vector_size(8)));

Lanes Load(const void* pixel) {
  Bytes bytes;
  std::memcpy(&bytes, pixel, sizeof bytes);
  return __builtin_convertvector(bytes, Lanes);
}

Lanes Abs(Lanes value) { return value > -value ? value : -value; }

Lanes Paeth(Lanes left, Lanes up, Lanes corner) {
  const Lanes from_left = Abs(up - corner);
  const Lanes from_up = Abs(left - corner);
  const Lanes from_corner = Abs(left + up - corner - corner);
  const Lanes other = from_up <= from_corner ? up : corner;
  return from_left <= (from_up < from_corner ? from_up : from_corner) ? left
                                                                      : other;
}

// `row` and `above` are read for up to four bytes past their ends.
template <int kChannels>
void AddPredictions(std::span<uint8_t> row, const uint8_t* above, size_t from,
                    size_t to, auto predict) {
  Lanes left = from > 0 ? Load(&row[from - kChannels]) : Lanes{};
  Lanes corner = from > 0 ? Load(above + from - kChannels) : Lanes{};
  Lanes next = Load(&row[from]);
  for (size_t i = from; i < to; i += kChannels) {
    const Lanes up = Load(above + i);
    left = (next + predict(left, up, corner)) & 255;
    corner = up;
    // Read first: a load that overlaps a fresh store is slow.
    next = Load(row.data() + i + kChannels);
    const Bytes bytes = __builtin_convertvector(left, Bytes);
    std::memcpy(&row[i], &bytes, kChannels);
  }
}

// Paeth predicts the pixel above for as long as the two rows agree, which over
// a sheet's background they do.
template <int kChannels>
void UndoPaeth(std::span<uint8_t> row, const uint8_t* above) {
  constexpr size_t kStretch = 24;
  constexpr uint8_t kZeros[kStretch] = {};
  for (size_t from = 0; from < row.size(); from += kStretch) {
    const size_t to = std::min(from + kStretch, row.size());
    if (from > 0 && to == from + kStretch &&
        std::memcmp(&row[from], kZeros, kStretch) == 0 &&
        std::memcmp(&row[from - kChannels], above + from - kChannels,
                    kChannels) == 0) {
      std::memcpy(&row[from], above + from, kStretch);
    } else {
      AddPredictions<kChannels>(row, above, from, to, [](auto... around) {
        return Paeth(around...);
      });
    }
  }
}

// False if there is no such filter.
template <int kChannels>
bool Unfilter(int filter, std::span<uint8_t> row, const uint8_t* above) {
  switch (filter) {
    case 0:
      return true;
    case 1:
      AddPredictions<kChannels>(row, above, 0, row.size(),
                                [](Lanes left, Lanes, Lanes) { return left; });
      return true;
    case 2:
      for (size_t i = 0; i < row.size(); ++i) row[i] += above[i];
      return true;
    case 3:
      AddPredictions<kChannels>(
          row, above, 0, row.size(),
          [](Lanes left, Lanes up, Lanes) { return (left + up) >> 1; });
      return true;
    case 4:
      UndoPaeth<kChannels>(row, above);
      return true;
    default:
      return false;
  }
}

template <int kChannels>
void Widen(const uint8_t* in, std::span<Rgba> row) {
  for (Rgba& pixel : row) {
    if constexpr (kChannels == 1) {
      pixel = {in[0], in[0], in[0], 255};
    } else {
      std::memcpy(static_cast<void*>(&pixel), in, sizeof pixel);
      if (kChannels == 3) pixel.a = 255;
    }
    in += kChannels;
  }
}

template <int kChannels>
std::optional<Image<Rgba>> Decode(std::string_view png, int width, int height) {
  const std::optional<std::string> compressed = ReadImageData(png);
  if (!compressed) return std::nullopt;
  const size_t stride = 1 + static_cast<size_t>(width) * kChannels;
  const size_t size = stride * height;
  // A row of zeros stands above the first, and a pixel of them after the last.
  const auto rows =
      std::make_unique_for_overwrite<uint8_t[]>(stride + size + sizeof(Bytes));
  std::fill_n(&rows[0], stride, 0);
  std::fill_n(&rows[stride + size], sizeof(Bytes), 0);
  const std::unique_ptr<libdeflate_decompressor,
                        void (*)(libdeflate_decompressor*)>
      inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (inflater == nullptr ||
      libdeflate_zlib_decompress(inflater.get(), compressed->data(),
                                 compressed->size(), &rows[stride], size,
                                 nullptr) != LIBDEFLATE_SUCCESS) {
    return std::nullopt;
  }
  Image<Rgba> image(width, height);
  for (int y = 0; y < height; ++y) {
    uint8_t* row = &rows[(y + 1) * stride + 1];
    if (!Unfilter<kChannels>(row[-1], {row, stride - 1}, row - stride)) {
      return std::nullopt;
    }
    Widen<kChannels>(row, image.row(y));
  }
  return image;
}

}  // namespace

std::optional<Image<Rgba>> DecodePlainPng(std::string_view bytes,
                                          const spng_ihdr& header) {
  if (header.bit_depth != 8 || header.interlace_method != SPNG_INTERLACE_NONE) {
    return std::nullopt;
  }
  const int width = static_cast<int>(header.width);
  const int height = static_cast<int>(header.height);
  switch (header.color_type) {
    case SPNG_COLOR_TYPE_GRAYSCALE:
      return Decode<1>(bytes, width, height);
    case SPNG_COLOR_TYPE_TRUECOLOR:
      return Decode<3>(bytes, width, height);
    case SPNG_COLOR_TYPE_TRUECOLOR_ALPHA:
      return Decode<4>(bytes, width, height);
    default:
      return std::nullopt;
  }
}

}  // namespace eyebake
