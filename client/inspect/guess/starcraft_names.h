// What players call StarCraft's units.

#ifndef EYEBAKE_CLIENT_INSPECT_GUESS_STARCRAFT_NAMES_H_
#define EYEBAKE_CLIENT_INSPECT_GUESS_STARCRAFT_NAMES_H_

#include <optional>
#include <string>
#include <string_view>

namespace eyebake {

// The name for a unit whose GRP has this `stem`. That is the stem itself,
// unless it is a working title, or another unit's. Nothing for an id that the
// game does not use, and that no mod has given art of its own.
std::optional<std::string> StarCraftName(int unit_id, std::string_view stem);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_GUESS_STARCRAFT_NAMES_H_
