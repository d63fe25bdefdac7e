// libspng and libpng both compress with zlib, which would take most of a bake's
// time. The container is simple, so we frame our own stream.

#include <libdeflate.h>

#include <algorithm>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "common/bytes.h"
#include "common/png.h"
#include "common/sprite_deflate.h"
#include "common/status.h"

namespace eyebake {
namespace {

constexpr char kGrey = 0;
constexpr char kRgba = 6;
constexpr uint8_t kUpFilter = 2;
// A block stays in the cache between its two passes.
constexpr size_t kBlockBytes = 512 << 10;

void AppendChunk(std::string_view type, std::string_view data,
                 std::string& out) {
  AppendBigEndian(data.size(), out);
  const size_t start = out.size();
  out.append(type).append(data);
  AppendBigEndian(libdeflate_crc32(0, &out[start], out.size() - start), out);
}

// Takes an image's rows from the top, each as its difference from the last.
template <typename Pixel>
class Encoder {
 public:
  Encoder(int width, int height)
      : rows_left_(height),
        above_(width * sizeof(Pixel)),
        block_(
            (1 + above_.size()) *
            std::min<size_t>(height, 1 + kBlockBytes / (1 + above_.size()))) {
    CHECK(width > 0 && height > 0);
    constexpr bool kColor = std::is_same_v<Pixel, Rgba>;
    std::string header;
    AppendBigEndian(width, header);
    AppendBigEndian(height, header);
    header.append(
        {kColor ? 8 : 8 * sizeof(Pixel), kColor ? kRgba : kGrey, 0, 0, 0});
    AppendChunk("IHDR", header, png_);
  }

  void Append(const Image<Pixel>& strip) {
    CHECK(strip.width() * sizeof(Pixel) == above_.size());
    for (int y = 0; y < strip.height(); ++y) {
      Filter(reinterpret_cast<const uint8_t*>(strip.row(y).data()));
      if (--rows_left_ > 0 && filled_ < block_.size()) continue;
      deflater_.AddBlock(std::span(block_).first(std::exchange(filled_, 0)));
      if (rows_left_ == 0) deflater_.Finish();
      AppendChunk("IDAT", compressed_, png_);
      compressed_.clear();
    }
  }

  // What has been encoded since the last call.
  std::string Take() {
    if (rows_left_ == 0) AppendChunk("IEND", "", png_);
    return std::exchange(png_, {});
  }

 private:
  void Filter(const uint8_t* row) {
    // PNG is big-endian.
    constexpr size_t kSwap = std::is_same_v<Pixel, uint16_t> ? 1 : 0;
    const size_t stride = above_.size();
    const uint8_t* above = above_.data();
    block_[filled_] = kUpFilter;
    uint8_t* __restrict out = &block_[filled_ + 1];
    for (size_t i = 0; i < stride; i += 1 + kSwap) {
      out[i] = row[i + kSwap] - above[i + kSwap];
      out[i + kSwap] = row[i] - above[i];
    }
    std::copy_n(row, stride, above_.begin());
    filled_ += 1 + stride;
  }

  int rows_left_;
  std::vector<uint8_t> above_;
  std::vector<uint8_t> block_;
  size_t filled_ = 0;
  std::string compressed_;
  SpriteDeflater deflater_{compressed_};
  std::string png_ = "\x89PNG\r\n\x1a\n";
};

template <typename Pixel>
std::string Encode(const Image<Pixel>& image) {
  Encoder<Pixel> encoder(image.width(), image.height());
  encoder.Append(image);
  return encoder.Take();
}

}  // namespace

std::string EncodePng(const Image<Rgba>& image) { return Encode(image); }
std::string EncodePng(const Image<uint8_t>& grey) { return Encode(grey); }
std::string EncodePng(const Image<uint16_t>& grey) { return Encode(grey); }

template <typename Pixel>
absl::Status WritePngStrips(
    int count, const std::function<absl::StatusOr<Image<Pixel>>(int)>& strip,
    const ByteSink& sink) {
  std::optional<Encoder<Pixel>> encoder;
  for (int i = 0; i < count; ++i) {
    ASSIGN_OR_RETURN(const Image<Pixel> pixels, strip(i));
    if (!encoder) encoder.emplace(pixels.width(), pixels.height() * count);
    encoder->Append(pixels);
    RETURN_IF_ERROR(sink(encoder->Take()));
  }
  return absl::OkStatus();
}

template absl::Status WritePngStrips(
    int, const std::function<absl::StatusOr<Image<Rgba>>(int)>&,
    const ByteSink&);
template absl::Status WritePngStrips(
    int, const std::function<absl::StatusOr<Image<uint8_t>>(int)>&,
    const ByteSink&);
template absl::Status WritePngStrips(
    int, const std::function<absl::StatusOr<Image<uint16_t>>(int)>&,
    const ByteSink&);

}  // namespace eyebake
