// `eyebake bake`, `submit` and `fetch`.

#ifndef EYEBAKE_CLIENT_COMMANDS_BAKE_H_
#define EYEBAKE_CLIENT_COMMANDS_BAKE_H_

#include <string>
#include <vector>

#include "client/console/console.h"
#include "common/rpc/farm_channel.h"

namespace eyebake {

struct SubmitOptions {
  FarmAddress farm;
  std::string roster;
  std::vector<std::string> only;
  std::string outputs = "eye,vdb,glb,report";
  // Holds decoded art, and an embedded farm's state. Empty for the default.
  std::string data;
  std::string name;
  // Empty for the user's login name.
  std::string owner;
  int priority = 0;
  bool keep = false;
  bool json = false;
};

struct Destination {
  std::string folder;
  // Replace files that eyebake did not write, or that were edited since.
  bool force = false;
};

struct BakeOptions : SubmitOptions {
  Destination out;
  // Bake again whenever the roster or its art is saved.
  bool watch = false;
};

struct FetchOptions {
  FarmAddress farm;
  std::string batch;
  Destination out;
  bool wait = false;
  bool json = false;
};

ExitCode RunSubmit(const SubmitOptions& options);
ExitCode RunBake(const BakeOptions& options);
ExitCode RunFetch(const FetchOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_COMMANDS_BAKE_H_
