#include "proto/farm.grpc.pb.h"
#include "server/rpc/services.h"

namespace eyebake {
namespace {

class WorkService final : public v1::Work::Service {
 public:
  explicit WorkService(const ServiceContext& context)
      : context_(context), dispatcher_(context.farm.dispatcher()) {}

  grpc::Status Claim(grpc::ServerContext* call, const v1::ClaimRequest* request,
                     v1::ClaimResponse* response) override {
    return context_.Serve(
        call, "Claim", {Role::kWorker}, [&](const Caller& caller) {
          return Assign(response,
                        dispatcher_.Claim(*request, caller.name, [call] {
                          return call->IsCancelled();
                        }));
        });
  }

  grpc::Status Heartbeat(grpc::ServerContext* call,
                         const v1::HeartbeatRequest* request,
                         v1::HeartbeatResponse* response) override {
    return context_.Serve(
        call, "Heartbeat", {Role::kWorker}, [&](const Caller&) {
          return Assign(response, dispatcher_.Heartbeat(*request));
        });
  }

  grpc::Status Finish(grpc::ServerContext* call, const v1::Report* request,
                      v1::FinishResponse* response) override {
    return context_.Serve(
        call, "Finish", {Role::kWorker}, [&](const Caller& caller) {
          return Assign(response, dispatcher_.Finish(*request, caller.name));
        });
  }

 private:
  const ServiceContext& context_;
  Dispatcher& dispatcher_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewWorkService(const ServiceContext& context) {
  return std::make_unique<WorkService>(context);
}

}  // namespace eyebake
