// A unit whose art is in several sheets, each under a [[unit.sheet]].

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_TABLES_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_TABLES_H_

#include <optional>

#include "client/import/art/art.h"

namespace eyebake {

// The poses of each sheet in turn, numbered through from 0.
std::optional<Art> OpenSheetTables(ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_SHEET_TABLES_H_
