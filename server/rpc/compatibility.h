// Keeps a newer client's settings from being ignored.

#ifndef EYEBAKE_SERVER_RPC_COMPATIBILITY_H_
#define EYEBAKE_SERVER_RPC_COMPATIBILITY_H_

#include "absl/status/status.h"
#include "proto/forward.h"

namespace eyebake {

// Unimplemented, with both versions, if the request holds a field or a value
// that this release does not know.
absl::Status CheckUnderstood(const v1::SubmitRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_RPC_COMPATIBILITY_H_
