// A line that the artist drew round the unit. It belongs to the view, and would
// otherwise fatten the solid and paint it in stripes.

#ifndef EYEBAKE_WORKER_VIEWS_DRAWN_OUTLINE_H_
#define EYEBAKE_WORKER_VIEWS_DRAWN_OUTLINE_H_

#include <optional>
#include <span>

#include "common/sprite.h"

namespace eyebake {

// Takes the line off one pose's frames, if they have one, and gives its colour.
std::optional<Rgba> TakeOffOutline(std::span<Frame> frames);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_DRAWN_OUTLINE_H_
