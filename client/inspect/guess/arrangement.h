// Guesses which of a sheet's frames are directions, and which are poses.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_ARRANGEMENT_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_ARRANGEMENT_H_

#include <glm/vec2.hpp>
#include <optional>
#include <string_view>
#include <vector>

#include "client/inspect/guess/turning.h"
#include "common/image.h"

namespace eyebake {

using Cells = std::vector<Image<Rgba>>;

inline constexpr int kLeastDirections = 3;

struct Arrangement {
  // Whether the directions are a turntable, and not an animation.
  bool MayTurn() const;
  bool FitsBeyondDoubt() const;

  // As the roster spells it.
  std::string_view layout;
  int directions = 1;
  Turning turning;
  // The usual ChangedShare between frames a quarter turn apart, and between one
  // pose and the next. The latter is absent for a single pose.
  double change_in_turning = 1;
  std::optional<double> change_in_posing;
  // The usual ratio of a pose's largest outline to its smallest.
  double swell = 1;
  // The frames have the mirror images that a symmetric unit's would.
  bool has_axis = false;
};

// For a sheet's cells, in reading order.
Arrangement ArrangeGrid(const Cells& cells, glm::ivec2 grid);

// For frames of which only the order is known.
Arrangement ArrangeRun(const Cells& cells);

// For frames that are known to come so many directions to a pose.
Arrangement ArrangeListed(const Cells& cells, int directions);

// The cells up to the last that is not empty; at least 1.
int FilledCount(const Cells& cells);

// In reading order.
Cells CutCells(const Image<Rgba>& sheet, glm::ivec2 grid);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_ARRANGEMENT_H_
