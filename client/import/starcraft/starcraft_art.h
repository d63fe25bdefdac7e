// Art that comes from StarCraft's files.

#ifndef EYEBAKE_CLIENT_IMPORT_STARCRAFT_STARCRAFT_ART_H_
#define EYEBAKE_CLIENT_IMPORT_STARCRAFT_STARCRAFT_ART_H_

#include <optional>

#include "client/import/art/art.h"

namespace eyebake {

// Follows the tables to the frames without decoding any. The result refers to
// `log`.
std::optional<Art> OpenStarCraftArt(ImportLog& log);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_STARCRAFT_STARCRAFT_ART_H_
