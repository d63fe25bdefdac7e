// Small helpers for walking over images and summing them up.

#ifndef EYEBAKE_WORKER_MODEL_PIXELS_H_
#define EYEBAKE_WORKER_MODEL_PIXELS_H_

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/vec4.hpp>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

#include "common/sprite.h"

namespace eyebake {

inline constexpr glm::ivec2 kSideSteps[] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};

inline constexpr float kNoDepth = std::numeric_limits<float>::quiet_NaN();

// A depth layer's pixel on the 8-bit scale that DepthCode reads.
inline float DepthLevel(uint16_t pixel) {
  return static_cast<float>(pixel) / 257;
}

// A depth layer that we write has the level kDepthZero - w * per_pixel, on the
// 16-bit scale. An eye frame's code is the same for every unit.
inline constexpr float kDepthZero = 32768;
inline constexpr float kEyeDepthPerPixel = 16;
inline uint16_t DepthPixel(float w, float per_pixel) {
  return static_cast<uint16_t>(
      glm::clamp(kDepthZero - w * per_pixel + 0.5F, 1.0F, 65535.0F));
}
inline float DepthOfPixel(uint16_t pixel, float per_pixel) {
  return (kDepthZero - static_cast<float>(pixel)) / per_pixel;
}

// The outline runs where a pixel is half covered.
inline bool IsSolid(Rgba pixel) { return pixel.a >= 128; }

// Its other layers are not blended with the background.
inline bool IsOpaque(Rgba pixel) { return pixel.a >= 240; }

inline int64_t SolidArea(const Image<Rgba>& color) {
  return std::ranges::count_if(color.pixels(), IsSolid);
}

inline uint8_t PeakAlpha(const Image<Rgba>& color) {
  uint8_t peak = 0;
  for (const Rgba pixel : color.pixels()) peak = std::max(peak, pixel.a);
  return peak;
}

// The frame's height, or the width that it sweeps about its pivot if that is
// more.
inline float Across(const Frame& frame) {
  const glm::vec2 size(frame.color.width(), frame.color.height());
  return std::max({2 * frame.pivot.x, 2 * (size.x - frame.pivot.x), size.y});
}

// A pixel's channels as numbers from 0 to 255, and back.
inline glm::vec4 Channels(Rgba pixel) {
  return {pixel.r, pixel.g, pixel.b, pixel.a};
}
inline uint8_t ToByte(float value) {
  return static_cast<uint8_t>(glm::clamp(value + 0.5F, 0.0F, 255.0F));
}
inline Rgba ToPixel(glm::vec4 value) {
  const glm::ivec4 level = glm::clamp(value + 0.5F, 0.0F, 255.0F);
  return {static_cast<uint8_t>(level.r), static_cast<uint8_t>(level.g),
          static_cast<uint8_t>(level.b), static_cast<uint8_t>(level.a)};
}

// A normal layer's pixel as a direction of frame space.
inline glm::vec3 FrameNormal(Rgba pixel) {
  return glm::vec3(pixel.r - 127.5F, 127.5F - pixel.g, 127.5F - pixel.b) *
         (1 / 127.5F);
}

// The reverse, for a direction of any length but zero.
inline Rgba NormalPixel(glm::vec3 normal) {
  const glm::vec3 level =
      glm::normalize(normal) * glm::vec3(127.49F, -127.49F, -127.49F) + 128.0F;
  return {static_cast<uint8_t>(level.x), static_cast<uint8_t>(level.y),
          static_cast<uint8_t>(level.z), 255};
}

// A pixel's centre, from the pivot.
inline glm::vec2 FromPivot(int x, int y, glm::vec2 pivot) {
  return glm::vec2(x, y) + 0.5F - pivot;
}

// Brings 0 to infinity into 0 to 1, with `half` at 0.5.
inline float Squashed(float value, float half) {
  return value / (value + half);
}

inline int FloorToInt(float value) {
  const int whole = static_cast<int>(value);
  return whole - (value < static_cast<float>(whole) ? 1 : 0);
}

inline glm::ivec3 FloorToInt(glm::vec3 point) {
  return {FloorToInt(point.x), FloorToInt(point.y), FloorToInt(point.z)};
}

// The weights of four pixels in a line, for a point `t` past the second (Keys,
// 1981). A `sharpness` of 0.5 is Catmull-Rom.
inline std::array<float, 4> CubicWeights(float t, float sharpness) {
  const float s = 1 - t;
  const float first = -sharpness * t * s * s;
  const float last = -sharpness * s * t * t;
  const float third = t * t * (3 - 2 * t) - first;
  return {first, 1 - first - third - last, third, last};
}

template <typename Pixel, typename Visitor>
void ForEachPixel(const Image<Pixel>& image, Visitor visit) {
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) visit(x, y);
  }
}

// Sets each of `out` to `combine` of the same elements of `a` and `b`. Unlike
// std::ranges::transform it has one end to test, and so is vectorised.
template <typename A, typename B, typename Out, typename Combine>
void CombineInto(std::span<Out> out, std::span<A> a, std::span<B> b,
                 Combine combine) {
  for (size_t i = 0; i < out.size(); ++i) out[i] = combine(a[i], b[i]);
}

// In an order that comes to (x, y) - `step` before (x, y).
template <typename Pixel, typename Visitor>
void ForEachPixelAlong(const Image<Pixel>& image, glm::ivec2 step,
                       Visitor visit) {
  const bool forward = step.y > 0 || (step.y == 0 && step.x > 0);
  ForEachPixel(image, [&](int x, int y) {
    visit(forward ? x : image.width() - 1 - x,
          forward ? y : image.height() - 1 - y);
  });
}

// Visits the image's pixels in the square about (x, y), that one included.
template <typename Pixel, typename Visitor>
void ForEachAround(const Image<Pixel>& image, int x, int y, int radius,
                   Visitor visit) {
  const int right = std::min(x + radius, image.width() - 1);
  const int bottom = std::min(y + radius, image.height() - 1);
  for (int v = std::max(y - radius, 0); v <= bottom; ++v) {
    for (int u = std::max(x - radius, 0); u <= right; ++u) visit(u, v);
  }
}

// Each pixel's sum over the square about it.
template <typename Value>
Image<Value> BoxSums(Image<Value> image, int radius) {
  for (int pass = 0; pass < 2 && radius > 0; ++pass) {
    Image<Value> turned(image.height(), image.width(), Value(0));
    ForEachPixel(image, [&](int x, int y) {
      const int last = std::min(x + radius, image.width() - 1);
      turned(y, x) = std::accumulate(&image(std::max(x - radius, 0), y),
                                     &image(last, y) + 1, Value(0));
    });
    image = std::move(turned);
  }
  return image;
}

// The value that `share` of the others lie below. Reorders `values`, which must
// not be empty.
template <typename T>
T Quantile(std::vector<T>& values, double share) {
  const auto nth = values.begin() +
                   std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

// Taking one in so many of `count` things leaves no more than `most`.
inline size_t StrideFor(size_t count, size_t most) {
  return (count + most - 1) / most;
}

inline double RoundedTo(double value, double step) {
  // Adding zero turns -0 into 0, which is stored and hashed differently.
  return std::round(value / step) * step + 0.0;
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_PIXELS_H_
