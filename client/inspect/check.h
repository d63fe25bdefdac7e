// `eyebake check`: reads a roster and all its art, and says what will be baked.

#ifndef EYEBAKE_CLIENT_INSPECT_CHECK_H_
#define EYEBAKE_CLIENT_INSPECT_CHECK_H_

#include <filesystem>
#include <string>
#include <vector>

#include "client/console/exit_code.h"

namespace eyebake {

struct CheckOptions {
  std::filesystem::path roster;
  // Names of units; empty for all.
  std::vector<std::string> only;
  bool json = false;
  // Where to draw the frames as they were understood: a .png for all units, or
  // a folder for one UNIT.png each.
  std::filesystem::path picture;
};

ExitCode RunCheck(const CheckOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_INSPECT_CHECK_H_
