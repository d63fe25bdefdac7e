// `eyebake-server`: runs the farm until SIGTERM or SIGINT.

#ifndef EYEBAKE_SERVER_COMMANDS_SERVE_H_
#define EYEBAKE_SERVER_COMMANDS_SERVE_H_

#include <string>

#include "absl/status/status.h"
#include "common/byte_size.h"

namespace eyebake {

struct ServeOptions {
  std::string data;
  std::string listen = "127.0.0.1:7420";
  // "off" for no page and no metrics.
  std::string http = "127.0.0.1:7421";
  int64_t store_bytes = 50 * kGibibyte;
  int lease_seconds = 15;
  int job_seconds = 600;
  bool insecure = false;
  // Started by one client, for itself: batches from before it are abandoned.
  bool embedded = false;
};

// Prints one line of JSON with its addresses once it is ready. Call it before
// any thread is started.
absl::Status Serve(const ServeOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_COMMANDS_SERVE_H_
