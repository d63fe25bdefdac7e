// An address to listen on or to dial.

#ifndef EYEBAKE_COMMON_RPC_ENDPOINT_H_
#define EYEBAKE_COMMON_RPC_ENDPOINT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace eyebake {

inline constexpr int kDefaultFarmPort = 7420;
inline constexpr int kDefaultPagePort = 7421;

struct Endpoint {
  // HOST, HOST:PORT, :PORT (loopback), [IPV6]:PORT or unix:PATH.
  static absl::StatusOr<Endpoint> Parse(std::string_view text,
                                        int default_port);

  bool is_unix() const { return host.starts_with("unix:"); }
  // Only this machine can reach it.
  bool is_local() const;
  std::string ToString() const;

  // Without brackets.
  std::string host;
  int port = 0;
};

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_RPC_ENDPOINT_H_
