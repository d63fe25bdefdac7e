// Finds the frames of art that is packed into an atlas.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_H_

#include <cstdint>
#include <optional>

#include "client/import/sheets/sheet_list.h"

namespace eyebake {

inline constexpr int64_t kMaxAtlasIndexBytes = 32 << 20;

std::optional<CellTable> ReadAtlas(SheetList& sheets, ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_ATLAS_H_
