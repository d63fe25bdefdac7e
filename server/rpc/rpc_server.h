// Listens for gRPC calls.

#ifndef EYEBAKE_SERVER_RPC_RPC_SERVER_H_
#define EYEBAKE_SERVER_RPC_RPC_SERVER_H_

#include <memory>
#include <optional>
#include <vector>

#include "common/rpc/endpoint.h"
#include "server/rpc/services.h"

namespace grpc {
class Server;
}  // namespace grpc

namespace eyebake {

// Serves from Start until it is destroyed, with health and reflection.
class RpcServer {
 public:
  // With `tls`, that folder's certificate is used.
  static absl::StatusOr<std::unique_ptr<RpcServer>> Start(
      Farm& farm, const Endpoint& address, const std::optional<DataFolder>& tls,
      int page_port);
  ~RpcServer();

  // With the port that was picked, if 0 was asked for.
  const Endpoint& address() const { return address_; }

 private:
  RpcServer(Farm& farm, Endpoint address, int page_port);

  ServiceContext context_;
  Endpoint address_;
  std::vector<std::unique_ptr<grpc::Service>> services_;
  std::unique_ptr<grpc::Server> server_;
};

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_RPC_RPC_SERVER_H_
