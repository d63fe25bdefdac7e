// Four floats at once: the channels of a colour, or the samples of a pixel.
// Every operation is plain IEEE arithmetic, so all machines agree.

#ifndef EYEBAKE_WORKER_FILM_LANES_H_
#define EYEBAKE_WORKER_FILM_LANES_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "common/image.h"

// Compiles a function for AVX2 as well, which the loader picks where it can.
// That has no fused multiply-add, so the bytes are the same.
#if defined(__x86_64__) && !defined(__clang__)
#define EYEBAKE_ALSO_AVX2 \
  [[gnu::target_clones("avx2", "default"), gnu::flatten]]
#else
#define EYEBAKE_ALSO_AVX2
#endif

namespace eyebake {

using Float4 = float __attribute__((vector_size(16)));
using Int4 = int32_t __attribute__((vector_size(16)));

// sRGB from 0 to 255, and a fourth channel for its user.
using Color = Float4;

inline Float4 Splat(float value) { return Float4{value, value, value, value}; }

inline Float4 Mix(Float4 a, Float4 b, float t) { return a + (b - a) * t; }

inline float Sum(Float4 v) { return (v[0] + v[1]) + (v[2] + v[3]); }

// The Sum() of each.
inline Float4 Sums(Float4 a, Float4 b, Float4 c, Float4 d) {
  const auto pairs = [](Float4 left, Float4 right) {
    return __builtin_shufflevector(left, right, 0, 2, 4, 6) +
           __builtin_shufflevector(left, right, 1, 3, 5, 7);
  };
  return pairs(pairs(a, b), pairs(c, d));
}

// Of the result of a comparison.
inline bool Any(Int4 mask) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(mask);
  return (halves[0] | halves[1]) != 0;
}

// Into [0, 1]; NaN gives 0.
inline float Saturate(float value) {
  return std::min(std::max(0.0f, value), 1.0f);
}

// From 0 to 1 as `value` goes from `from` to `to`, and flat at both ends.
inline float Ease(float from, float to, float value) {
  const float t = Saturate((value - from) * (1 / (to - from)));
  return t * t * (3 - 2 * t);
}

// The share of the next mip level, for a pixel that spans up to two texels.
// Reading two takes twice as long, so most pixels read one.
inline float MipBlend(float texels) { return Saturate(2 * (texels - 1.5f)); }

inline Color Unpack(int32_t rgba) {
  const Int4 fields = Int4{rgba, rgba, rgba, rgba >> 8} &
                      Int4{0xFF, 0xFF00, 0xFF0000, 0xFF0000};
  return __builtin_convertvector(fields, Float4) *
         Float4{1, 0x1p-8f, 0x1p-16f, 0x1p-16f};
}

inline Color Unpack(Rgba color) {
  return Unpack(std::bit_cast<int32_t>(color));
}

// With 0 in the fourth channel.
inline Color ColorOf(Rgba color) { return Unpack(color) * Float4{1, 1, 1, 0}; }

// Opaque. NaN gives 0.
inline int32_t Pack(Color color) {
  color = color > 0 ? color : Splat(0);
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(
      __builtin_convertvector(color < 255 ? color : Splat(255), Int4));
  return static_cast<int32_t>(halves[0] | halves[0] >> 24 | halves[1] << 16 |
                              0xFF000000);
}

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_LANES_H_
