// The flags with which the client and the worker name a farm.

#ifndef EYEBAKE_COMMON_RPC_FARM_FLAGS_H_
#define EYEBAKE_COMMON_RPC_FARM_FLAGS_H_

#include "common/rpc/farm_channel.h"

namespace eyebake {

// `App` is CLI::App, whose header is too heavy to include here.
template <typename App>
void AddFarmFlags(App& app, FarmAddress& address) {
  app.add_option("--server", address.server, "The farm")
      ->type_name("HOST:PORT")
      ->envname("EYEBAKE_SERVER");
  app.add_option("--ca", address.ca_file, "The farm's certificate")
      ->type_name("FILE")
      ->envname("EYEBAKE_CA");
  app.add_option("--token-file", address.token_file,
                 "Holds your token; or put the token in EYEBAKE_TOKEN")
      ->type_name("FILE")
      ->envname("EYEBAKE_TOKEN_FILE");
}

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_RPC_FARM_FLAGS_H_
