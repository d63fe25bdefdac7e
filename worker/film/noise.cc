#include "worker/film/noise.h"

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

}  // namespace eyebake
