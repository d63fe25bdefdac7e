// The gRPC services of proto/farm.proto, and what their handlers share.

#ifndef EYEBAKE_SERVER_RPC_SERVICES_H_
#define EYEBAKE_SERVER_RPC_SERVICES_H_

#include <atomic>
#include <functional>
#include <initializer_list>
#include <memory>

#include "server/farm/farm.h"

namespace grpc {
class ServerContext;
class Service;
class Status;
}  // namespace grpc

namespace eyebake {

struct ServiceContext {
  // Checks the caller's token, runs `handler`, and records the call.
  grpc::Status Serve(
      grpc::ServerContext* call, const char* method,
      std::initializer_list<Role> roles,
      const std::function<absl::Status(const Caller&)>& handler) const;

  Farm& farm;
  // Of the farm's page; 0 if there is none.
  int page_port = 0;
  // Set when the server stops, to end the streams that would run on.
  std::atomic<bool> stopping = false;
};

template <typename Response>
absl::Status Assign(Response* response, absl::StatusOr<Response> result) {
  ASSIGN_OR_RETURN(*response, std::move(result));
  return absl::OkStatus();
}

std::unique_ptr<grpc::Service> NewBatchService(const ServiceContext& context);
std::unique_ptr<grpc::Service> NewBlobService(const ServiceContext& context);
std::unique_ptr<grpc::Service> NewWorkService(const ServiceContext& context);

}  // namespace eyebake

#endif  // EYEBAKE_SERVER_RPC_SERVICES_H_
