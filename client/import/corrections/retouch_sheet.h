// Reads the sheet that a unit's `retouch` names.

#ifndef EYEBAKE_CLIENT_IMPORT_CORRECTIONS_RETOUCH_SHEET_H_
#define EYEBAKE_CLIENT_IMPORT_CORRECTIONS_RETOUCH_SHEET_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "common/sprite.h"

namespace eyebake {

// For each pose, the cells that are not blank: trimmed, with the pivot at the
// cell's centre. The sheet's own size gives the cell, so it may be of an
// earlier bake. InvalidArgument if it cannot be a sheet of these headings and
// poses.
absl::StatusOr<std::vector<std::vector<Frame>>> PaintedCells(
    const Image<Rgba>& sheet, std::span<const Degrees> headings, int poses);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_CORRECTIONS_RETOUCH_SHEET_H_
