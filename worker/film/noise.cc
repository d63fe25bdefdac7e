#include "worker/film/noise.h"

#include <cmath>

namespace eyebake {

float Noise(glm::vec2 point, const Octaves& octaves) {
  float sum = 0;
  float total = 0;
  float strength = 1;
  for (int octave = 0; octave < octaves.count; ++octave) {
    const int cells = octaves.cells << octave;
    // Octaves that shared a lattice would show it.
    const glm::vec2 at = point * static_cast<float>(cells) +
                         static_cast<float>(octave) * glm::vec2(0.37f, 0.61f);
    const glm::ivec2 cell(at);
    const auto corner = [&](int dx, int dy) {
      return Dice(octaves.seed * 16 + octave, (cell.x + dx) % cells,
                  (cell.y + dy) % cells)
          .Between(-1, 1);
    };
    const glm::vec2 t = glm::smoothstep(0.0f, 1.0f, at - glm::vec2(cell));
    sum += strength * glm::mix(glm::mix(corner(0, 0), corner(1, 0), t.x),
                               glm::mix(corner(0, 1), corner(1, 1), t.x), t.y);
    total += strength;
    strength *= octaves.falloff;
  }
  return sum / total;
}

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

Tile::Reader Tile::Along(const PlaneRow& row, float period) const {
  float texels = row.footprint * kSide / period;
  int level = 0;
  for (; texels >= 2 && level < kSideBits; ++level) texels /= 2;
  const bool last = level == kSideBits;
  return {CursorAt(level, row, period),
          CursorAt(last ? level : level + 1, row, period),
          last ? 0 : Saturate(texels - 1)};
}

Tile::Cursor Tile::CursorAt(int level, const PlaneRow& row,
                            float period) const {
  const auto fixed = [](double tiles) {
    return static_cast<uint32_t>(
        static_cast<int64_t>((tiles - std::floor(tiles)) * 0x1p32));
  };
  Cursor cursor;
  cursor.texels_ = levels_[level].data();
  cursor.side_ = kSide >> level;
  cursor.shift_ = 32 - (kSideBits - level) - 8;
  const double half_texel = 0.5 / cursor.side_;
  cursor.u_ = fixed(row.start.x / period - half_texel);
  cursor.v_ = fixed(row.start.y / period - half_texel);
  cursor.du_ = fixed(row.step.x / period);
  cursor.dv_ = fixed(row.step.y / period);
  return cursor;
}

}  // namespace eyebake
