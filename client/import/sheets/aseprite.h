// What Aseprite adds to a JSON atlas: layers, tags and slices.

#ifndef EYEBAKE_CLIENT_IMPORT_SHEETS_ASEPRITE_H_
#define EYEBAKE_CLIENT_IMPORT_SHEETS_ASEPRITE_H_

#include <nlohmann/json_fwd.hpp>

#include "absl/status/status.h"
#include "client/import/sheets/atlas_formats.h"

namespace eyebake {

// Stacks split layers into whole frames, numbers those as the timeline does,
// and gives them their tags and their slice's pivot. Leaves another tool's
// atlas as it is.
absl::Status ApplyAsepriteMeta(const nlohmann::ordered_json& meta,
                               AtlasIndex& atlas);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_SHEETS_ASEPRITE_H_
