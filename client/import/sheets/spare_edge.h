// Tells a sheet with a spare edge from a cell of the wrong size.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_SPARE_EDGE_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_SPARE_EDGE_H_

#include <glm/vec2.hpp>
#include <optional>

#include "client/roster/roster.h"
#include "common/image.h"

namespace eyebake {

// The columns and rows up to the last that is drawn in, of the `room` that the
// sheet has for whole cells of `keys.frame`. Nullopt if none is, or if their
// size does not fit the art.
std::optional<glm::ivec2> DrawnCells(const Image<Rgba>& sheet, bool lossy,
                                     const SheetKeys& keys, glm::ivec2 room);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_SPARE_EDGE_H_
