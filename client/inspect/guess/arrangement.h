// Guesses how a sheet is divided, and which of its frames are directions and
// which are poses.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_ARRANGEMENT_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_ARRANGEMENT_H_

#include <glm/vec2.hpp>
#include <string_view>
#include <vector>

#include "client/inspect/guess/turning.h"
#include "common/image.h"

namespace eyebake {

using Cells = std::vector<Image<Rgba>>;

inline constexpr int kLeastDirections = 3;

struct Arrangement {
  // An unusual count is an animation unless it fits beyond doubt.
  bool MayTurn() const;

  // As the roster spells it.
  std::string_view layout;
  int directions = 1;
  Turning turning;
};

// For a sheet's cells, in reading order.
Arrangement ArrangeGrid(const Cells& cells, glm::ivec2 grid);

// For frames of which only the order is known.
Arrangement ArrangeRun(const Cells& cells);

// For frames that are known to come so many directions to a pose.
Arrangement ArrangeListed(const Cells& cells, int directions);

// The columns and rows of the finest even grid whose lines miss the sprites and
// whose strips are not empty.
glm::ivec2 GuessGrid(const Image<Rgba>& sheet);

// In reading order.
Cells CutCells(const Image<Rgba>& sheet, glm::ivec2 grid);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_ARRANGEMENT_H_
