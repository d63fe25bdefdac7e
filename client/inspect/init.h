// `eyebake init`: looks at art and prints a roster for it.

#ifndef EYEBAKE_CLIENT_INSPECT_INIT_H_
#define EYEBAKE_CLIENT_INSPECT_INIT_H_

#include <filesystem>
#include <vector>

#include "client/console/exit_code.h"

namespace eyebake {

struct InitOptions {
  // Sheets, atlases, StarCraft sprites, or folders of them or of the game.
  std::vector<std::filesystem::path> art;
};

ExitCode RunInit(const InitOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_INIT_H_
