// `eyebake init`, `check` and `pin`.

#ifndef EYEBAKE_CLIENT_INSPECT_INSPECT_H_
#define EYEBAKE_CLIENT_INSPECT_INSPECT_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/console/console.h"

namespace eyebake {

struct InitOptions {
  // Sheets, atlases, StarCraft sprites, or folders of them or of the game.
  std::vector<std::filesystem::path> art;
  // Where the roster goes; empty for stdout.
  std::filesystem::path out;
  bool force = false;
};

// Looks at art and writes a roster for it.
ExitCode RunInit(const InitOptions& options);

struct CheckOptions {
  std::filesystem::path roster;
  // Names of units; empty for all.
  std::vector<std::string> only;
  bool json = false;
  // Where to draw the frames as they were understood: a .png for all units, or
  // a folder for one UNIT.png each.
  std::filesystem::path picture;
};

// Reads a roster and all its art, and says what will be baked.
ExitCode RunCheck(const CheckOptions& options);

struct PinOptions {
  std::filesystem::path roster;
  // The folder that the roster was baked into.
  std::filesystem::path out;
  // Names of units; empty for all.
  std::vector<std::string> only;
};

// Writes a bake's calibration into the roster, so that later edits to the art
// cannot move it. Adds lines and changes none, so comments, layout and stated
// values stay.
ExitCode RunPin(const PinOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_INSPECT_H_
