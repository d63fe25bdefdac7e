// Takes one frame out of a decoded sheet.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_CUT_OUT_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_CUT_OUT_H_

#include "client/import/sheets/sheet_list.h"
#include "common/sprite.h"

namespace eyebake {

// Every layer of `sheet`, upright and on the cell's canvas. The cell must lie
// within the sheet.
Frame CutOut(const Frame& sheet, const SheetCell& cell);

// The same of its palette indices. Empty if the cell's pixels are not the
// sheet's own, as they stand.
Image<uint8_t> CutOut(const Image<uint8_t>& indices, const SheetCell& cell);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_CUT_OUT_H_
