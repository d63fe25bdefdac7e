// `eyebake reel`, with its baking and rendering done on the farm.

#ifndef EYEBAKE_CLIENT_COMMANDS_FARM_STUDIO_H_
#define EYEBAKE_CLIENT_COMMANDS_FARM_STUDIO_H_

#include "client/commands/bake.h"
#include "client/reel/reel.h"

namespace eyebake {

// `farm.roster` may be empty: every unit is then a marker.
ExitCode RunReelOnFarm(const ReelOptions& options, const SubmitOptions& farm);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_FARM_STUDIO_H_
