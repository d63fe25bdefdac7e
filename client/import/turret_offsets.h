// Reads where a hull's art draws its turret.

#ifndef EYEBAKE_CLIENT_IMPORT_TURRET_OFFSETS_H_
#define EYEBAKE_CLIENT_IMPORT_TURRET_OFFSETS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/import/art/art.h"

namespace eyebake {

// By pose and stored direction, in art pixels from the pivot, y down. All zero
// if neither the roster nor the art names a file.
using OffsetTable = std::vector<std::vector<glm::vec2>>;

std::optional<OffsetTable> ReadTurretOffsets(const Art& art, ImportLog& log);

// The rows of a table of x,y.
absl::StatusOr<std::vector<glm::vec2>> ParseOffsetCsv(std::string_view text);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_TURRET_OFFSETS_H_
