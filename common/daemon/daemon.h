// What the server and the worker share as long-running processes.

#ifndef EYEBAKE_COMMON_DAEMON_DAEMON_H_
#define EYEBAKE_COMMON_DAEMON_DAEMON_H_

#include "absl/time/time.h"

namespace eyebake {

// Logs to stderr (only errors if `quiet`), turns a closed pipe or a file size
// limit into a failed write, and holds SIGTERM and SIGINT for AwaitStopSignal.
// Call it before any thread is started.
void BecomeDaemon(bool quiet);

// Whether SIGTERM or SIGINT came within `timeout`.
bool AwaitStopSignal(absl::Duration timeout);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_DAEMON_DAEMON_H_
