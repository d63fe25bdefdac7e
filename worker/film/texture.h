// A model's colours and team mask, laid out for quick bilinear reads.

#ifndef EYEBAKE_WORKER_FILM_TEXTURE_H_
#define EYEBAKE_WORKER_FILM_TEXTURE_H_

#include <cstdint>
#include <cstring>

#include "common/geometry.h"
#include "worker/film/lanes.h"

namespace eyebake {

class PropTexture {
 public:
  PropTexture() = default;
  // `team` is empty, or the size of `color`, which is not empty.
  PropTexture(const Image<Rgba>& color, const Image<uint8_t>& team);

  // The fourth channel is the team mask. `uv` is clamped to the edges.
  Color At(glm::vec2 uv) const {
    // In sixteenths of a texel, so that a weight times a level fits 16 bits.
    Float4 place = Float4{uv.x, uv.y, 0, 0} * sixteenths_;
    place = place > 0 ? place : Float4{};
    const Int4 fixed = __builtin_convertvector(
        (place < sixteenths_ ? place : sixteenths_) + 8.5f, Int4);
    const auto right = static_cast<uint16_t>(fixed[0] & 15);
    const auto down = static_cast<uint16_t>(fixed[1] & 15);
    const Rgba* first = &texels_(fixed[0] >> 4, fixed[1] >> 4);
    const Pair upper = Load(first);
    const Pair row =
        upper * 16 + (Load(first + texels_.width()) - upper) * down;
    const Pair next = __builtin_shufflevector(row, row, 4, 5, 6, 7, 4, 5, 6, 7);
    const Pair sum = row * 16 + (next - row) * right;
    const auto levels = std::bit_cast<Int4>(
        __builtin_shufflevector(sum, Pair{}, 0, 8, 1, 9, 2, 10, 3, 11));
    return __builtin_convertvector(levels, Float4) * 0x1p-8f;
  }

 private:
  // The channels of two neighbours.
  using Pair = uint16_t __attribute__((vector_size(16)));

  static Pair Load(const Rgba* texels) {
    using Bytes = uint8_t __attribute__((vector_size(16)));
    using Words = uint64_t __attribute__((vector_size(16)));
    uint64_t both;
    std::memcpy(&both, texels, sizeof(both));
    return std::bit_cast<Pair>(__builtin_shufflevector(
        std::bit_cast<Bytes>(Words{both, 0}), Bytes{}, 0, 16, 1, 17, 2, 18, 3,
        19, 4, 20, 5, 21, 6, 22, 7, 23));
  }

  // With each edge repeated once.
  Image<Rgba> texels_;
  Float4 sixteenths_{};
};

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_TEXTURE_H_
