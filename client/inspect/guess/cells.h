// Guesses how a sheet is divided.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_CELLS_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_CELLS_H_

#include <glm/vec2.hpp>
#include <vector>

#include "common/image.h"

namespace eyebake {

// The columns and rows of the finest even grid whose lines miss the sprites and
// whose strips are not empty.
glm::ivec2 GuessGrid(const Image<Rgba>& sheet);

// In reading order.
std::vector<Image<Rgba>> CutCells(const Image<Rgba>& sheet, glm::ivec2 grid);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_CELLS_H_
