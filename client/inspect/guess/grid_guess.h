// Guesses how a sheet is divided into cells.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_GRID_GUESS_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_GRID_GUESS_H_

#include <glm/vec2.hpp>
#include <span>

#include "common/image.h"

namespace eyebake {

// Pixels a side.
inline constexpr int kLeastCell = 8;

// The columns and rows of the finest even grid whose lines miss the sprites and
// whose strips are alike, in all of these sheets. It has one cell if their
// sizes differ.
glm::ivec2 GuessGrid(std::span<const Image<Rgba>> sheets);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_GRID_GUESS_H_
