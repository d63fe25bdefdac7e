// StarCraft: Remastered's main.lit: the light that each frame gives off.

#ifndef EYEBAKE_FORMATS_LIT_H_
#define EYEBAKE_FORMATS_LIT_H_

#include <cstdint>
#include <glm/vec2.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace eyebake {

// All zeros for a frame without one.
struct Light {
  // In HD texels, from the frame's top left corner.
  glm::ivec2 at{0};
  uint32_t color = 0;
  uint32_t intensity = 0;
  uint32_t radius = 0;

  friend bool operator==(const Light&, const Light&) = default;
};

// By image and frame.
using Lights = std::vector<std::vector<Light>>;

absl::StatusOr<Lights> ParseLit(std::string_view bytes);
std::string WriteLit(const Lights& images);

}  // namespace eyebake

#endif  // EYEBAKE_FORMATS_LIT_H_
