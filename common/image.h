// A grid of pixels, stored row by row from the top.

#ifndef EYEBAKE_COMMON_IMAGE_H_
#define EYEBAKE_COMMON_IMAGE_H_

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace eyebake {

// Decoders refuse anything larger before they take memory.
inline constexpr int kMaxImageSide = 65535;
inline constexpr int64_t kMaxImagePixels = int64_t{1} << 28;

// sRGB with straight alpha.
struct Rgba {
  uint8_t r = 0;
  uint8_t g = 0;
  uint8_t b = 0;
  uint8_t a = 0;

  friend bool operator==(Rgba, Rgba) = default;
};

struct Rect {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;

  bool empty() const { return width <= 0 || height <= 0; }
  friend bool operator==(const Rect&, const Rect&) = default;
};

template <typename Pixel>
class Image {
 public:
  Image() = default;
  Image(int width, int height, Pixel fill = {})
      : width_(width),
        height_(height),
        pixels_(static_cast<size_t>(width) * height, fill) {}

  int width() const { return width_; }
  int height() const { return height_; }
  bool empty() const { return pixels_.empty(); }
  bool Contains(int x, int y) const {
    return x >= 0 && y >= 0 && x < width_ && y < height_;
  }

  Pixel& operator()(int x, int y) { return pixels_[Offset(x, y)]; }
  const Pixel& operator()(int x, int y) const { return pixels_[Offset(x, y)]; }
  std::span<Pixel> row(int y) { return pixels().subspan(Offset(0, y), width_); }
  std::span<const Pixel> row(int y) const {
    return pixels().subspan(Offset(0, y), width_);
  }
  std::span<Pixel> pixels() { return pixels_; }
  std::span<const Pixel> pixels() const { return pixels_; }

  // Copies `source` in with its top left at (x, y), clipped to this image.
  void Paste(const Image& source, int x, int y) {
    const int left = std::max(x, 0);
    const int count = std::min(x + source.width(), width_) - left;
    const int bottom = std::min(y + source.height(), height_);
    for (int row = std::max(y, 0); count > 0 && row < bottom; ++row) {
      std::copy_n(&source(left - x, row - y), count, &(*this)(left, row));
    }
  }

  // What lies outside this image comes back as Pixel{}.
  Image Crop(const Rect& rect) const {
    Image part(rect.width, rect.height);
    part.Paste(*this, -rect.x, -rect.y);
    return part;
  }

  friend bool operator==(const Image&, const Image&) = default;

 private:
  size_t Offset(int x, int y) const {
    return static_cast<size_t>(y) * width_ + x;
  }

  int width_ = 0;
  int height_ = 0;
  std::vector<Pixel> pixels_;
};

// An image of the same size, each pixel being `convert` of the one in `image`.
template <typename Pixel, typename Convert>
auto MapPixels(const Image<Pixel>& image, Convert convert) {
  Image<std::invoke_result_t<Convert, Pixel>> result(image.width(),
                                                     image.height());
  std::ranges::transform(image.pixels(), result.pixels().begin(), convert);
  return result;
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_IMAGE_H_
