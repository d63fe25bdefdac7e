// `eyebake pin`: writes a bake's calibration into the roster, so that later
// edits to the art cannot move it.

#ifndef EYEBAKE_CLIENT_INSPECT_PIN_H_
#define EYEBAKE_CLIENT_INSPECT_PIN_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/console/exit_code.h"

namespace eyebake {

struct PinOptions {
  std::filesystem::path roster;
  // The folder that the roster was baked into.
  std::filesystem::path out;
  // Names of units; empty for all.
  std::vector<std::string> only;
};

// Adds lines and changes none, so comments, layout and stated values stay.
ExitCode RunPin(const PinOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_PIN_H_
