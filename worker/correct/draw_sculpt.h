// Draws an artist's mesh as it is, before any light.

#ifndef EYEBAKE_WORKER_CORRECT_DRAW_SCULPT_H_
#define EYEBAKE_WORKER_CORRECT_DRAW_SCULPT_H_

#include <cstdint>
#include <limits>

#include "common/sculpt.h"

namespace eyebake {

struct SculptPixel {
  static constexpr float kMiss = std::numeric_limits<float>::infinity();

  float w = kMiss;
  // In unit space, toward the camera's side.
  glm::vec3 normal{0};
  // sRGB, from 0 to 255.
  glm::vec3 color{0};
  glm::vec3 glow{0};
  bool lit = true;
  uint8_t team = 0;
};

// One ray to a pixel. The camera is orthographic.
Image<SculptPixel> DrawSculpt(const Sculpt& sculpt, const Camera& camera,
                              glm::ivec2 size, glm::vec2 pivot);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CORRECT_DRAW_SCULPT_H_
