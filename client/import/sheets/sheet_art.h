// Art that is cut from image files: grids and atlases.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_ART_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_ART_H_

#include <optional>

#include "client/import/art/art.h"

namespace eyebake {

// Both find every frame without decoding any. The result refers to `log`.
std::optional<Art> OpenGridArt(ImportLog& log);
std::optional<Art> OpenAtlasArt(ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_ART_H_
