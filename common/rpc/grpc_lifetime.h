// How long gRPC's own threads live.

#ifndef EYEBAKE_COMMON_RPC_GRPC_LIFETIME_H_
#define EYEBAKE_COMMON_RPC_GRPC_LIFETIME_H_

#include <grpc/grpc.h>

namespace eyebake {

// gRPC shuts down with its last channel or server. If a write has ever had to
// wait, that joins a poller which sleeps for ten seconds, so we never let it.
inline void KeepGrpcUntilExit() { grpc_init(); }

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_RPC_GRPC_LIFETIME_H_
