// Finds the cells of a sheet that draws each as a box of colour, between lines
// or gaps of another.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_BOXES_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_BOXES_H_

#include <glm/vec2.hpp>
#include <optional>

#include "common/image.h"

namespace eyebake {

// In the roster's terms.
struct Boxes {
  glm::ivec2 cell{0};
  glm::ivec2 margin{0};
  glm::ivec2 spacing{0};
  // Columns and rows.
  glm::ivec2 grid{1};
};

// Nullopt unless there are at least two equal boxes, evenly spaced. The gaps
// have the colour of the sheet's first pixel.
std::optional<Boxes> FindBoxes(const Image<Rgba>& sheet);

// The boxes side by side, each with its background cleared.
Image<Rgba> JoinBoxes(const Image<Rgba>& sheet, const Boxes& boxes);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_BOXES_H_
