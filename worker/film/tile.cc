#include "worker/film/tile.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace eyebake {
namespace {

constexpr int kSideBits = 8;
constexpr int kSide = 1 << kSideBits;

// Reads one mip level along a row, bilinearly. Places are fixed-point, with a
// whole tile as 2^32, so that they wrap by themselves.
class Cursor {
 public:
  Cursor(std::span<const Float4> texels, int side_bits, const PlaneRow& row,
         double per_length)
      : texels_(texels.data()),
        side_(1u << side_bits),
        shift_(32 - side_bits - 8),
        u_(Fixed(row.start.x * per_length) - (1u << (shift_ + 7))),
        v_(Fixed(row.start.y * per_length) - (1u << (shift_ + 7))),
        du_(Fixed(row.step.x * per_length)),
        dv_(Fixed(row.step.y * per_length)) {}

  Float4 At(int pixel) const {
    const uint32_t u = (u_ + du_ * pixel) >> shift_;
    const uint32_t v = (v_ + dv_ * pixel) >> shift_;
    const uint32_t left = u >> 8;
    const uint32_t right = (left + 1) & (side_ - 1);
    const Float4* upper = texels_ + size_t{v >> 8} * side_;
    const Float4* lower =
        texels_ + size_t{((v >> 8) + 1) & (side_ - 1)} * side_;
    const float across = static_cast<float>(u & 255) * 0x1p-8f;
    return Mix(Mix(upper[left], upper[right], across),
               Mix(lower[left], lower[right], across),
               static_cast<float>(v & 255) * 0x1p-8f);
  }

 private:
  static uint32_t Fixed(double tiles) {
    // In this order, NaN gives the least.
    constexpr double kMost = 1e9;
    return static_cast<uint32_t>(static_cast<int64_t>(
        std::min(std::max(-kMost, tiles), kMost) * 0x1p32));
  }

  const Float4* texels_;
  uint32_t side_;
  // Leaves the texel and eight bits of fraction.
  int shift_;
  uint32_t u_;
  uint32_t v_;
  uint32_t du_;
  uint32_t dv_;
};

}  // namespace

Tile::Tile(const std::function<Float4(glm::vec2)>& texel) : levels_(1) {
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      levels_[0].push_back(texel((glm::vec2(x, y) + 0.5f) / float{kSide}));
    }
  }
  for (size_t side = kSide / 2; side > 0; side /= 2) {
    std::vector<Float4> level;
    for (size_t y = 0; y < side; ++y) {
      for (size_t x = 0; x < side; ++x) {
        const Float4* four = &levels_.back()[4 * y * side + 2 * x];
        level.push_back(
            (four[0] + four[1] + four[2 * side] + four[2 * side + 1]) * 0.25f);
      }
    }
    levels_.push_back(std::move(level));
  }
}

EYEBAKE_ALSO_AVX2 void Tile::Read(const PlaneRow& row, float period,
                                  std::span<Float4> pixels) const {
  const double per_length = 1.0 / period;
  auto texels = static_cast<float>(row.footprint * kSide * per_length);
  int level = 0;
  for (; texels >= 2 && level + 1 < kSideBits; ++level) texels /= 2;
  const float blend = MipBlend(texels);
  const Cursor fine(levels_[level], kSideBits - level, row, per_length);
  const Cursor coarse(levels_[level + 1], kSideBits - level - 1, row,
                      per_length);
  const auto at = [&](int x) {
    return blend == 0 ? fine.At(x) : Mix(fine.At(x), coarse.At(x), blend);
  };

  ReadSparsely(period / (glm::length(row.step) * (kSide >> level) + 1e-9), at,
               pixels);
}

}  // namespace eyebake
