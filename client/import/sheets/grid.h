// Finds the frames of art that is laid out in equal cells, in one file or many.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_GRID_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_GRID_H_

#include <optional>

#include "client/import/sheets/sheet_list.h"

namespace eyebake {

std::optional<CellTable> ReadGrids(SheetList& sheets, ImportLog& log);

// Deals `cells`, which are in reading order, into poses of `directions` each.
// Those that do not make up a whole pose are left over.
std::vector<std::vector<SheetCell>> DealCells(
    const std::vector<SheetCell>& cells, int directions, int poses,
    bool poses_run_first);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_GRID_H_
