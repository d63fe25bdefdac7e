#include "server/rpc/rpc_server.h"

#include <grpcpp/ext/proto_server_reflection_plugin.h>
#include <grpcpp/health_check_service_interface.h>
#include <grpcpp/impl/service_type.h>
#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>

#include "absl/time/clock.h"
#include "common/names.h"
#include "common/rpc/farm_channel.h"

namespace eyebake {
namespace {

using Metadata = std::multimap<grpc::string_ref, grpc::string_ref>;

std::string_view Header(const Metadata& metadata, const char* name) {
  const auto found = metadata.find(name);
  if (found == metadata.end()) return {};
  return {found->second.data(), found->second.size()};
}

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()),
          Printable(Message(status))};
}

// Our own handlers check their tokens. This covers gRPC's reflection service;
// its health service stays open, for probes.
class ReflectionGuard : public grpc::AuthMetadataProcessor {
 public:
  explicit ReflectionGuard(const Gate& gate) : gate_(gate) {}

  bool IsBlocking() const override { return false; }

  grpc::Status Process(const InputMetadata& metadata,
                       grpc::AuthContext* /*context*/,
                       OutputMetadata* /*consumed*/,
                       OutputMetadata* /*response*/) override {
    if (!Header(metadata, ":path").starts_with("/grpc.reflection.")) return {};
    return ToGrpc(gate_
                      .Admit(Header(metadata, "authorization"),
                             {Role::kPerson, Role::kAdmin, Role::kWorker})
                      .status());
  }

 private:
  const Gate& gate_;
};

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> Credentials(
    const std::optional<DataFolder>& tls, const Gate& gate) {
  if (!tls) return grpc::InsecureServerCredentials();
  grpc::SslServerCredentialsOptions options;
  auto& pair = options.pem_key_cert_pairs.emplace_back();
  ASSIGN_OR_RETURN(pair.private_key, ReadFile(tls->private_key()));
  ASSIGN_OR_RETURN(pair.cert_chain, ReadFile(tls->certificate()));
  auto credentials = grpc::SslServerCredentials(options);
  credentials->SetAuthMetadataProcessor(
      std::make_shared<ReflectionGuard>(gate));
  return credentials;
}

}  // namespace

grpc::Status ServiceContext::Serve(
    grpc::ServerContext* call, const char* method,
    std::initializer_list<Role> roles,
    const std::function<absl::Status(const Caller&)>& handler) const {
  const absl::Time start = absl::Now();
  const absl::StatusOr<Caller> caller = farm.gate().Admit(
      Header(call->client_metadata(), "authorization"), roles);
  const absl::Status status = caller.ok() ? handler(*caller) : caller.status();
  farm.metrics().RpcServed(method, absl::StatusCodeToString(status.code()),
                           absl::ToDoubleSeconds(absl::Now() - start));
  return ToGrpc(status);
}

RpcServer::RpcServer(Farm& farm, Endpoint address, int page_port)
    : context_{farm, page_port}, address_(std::move(address)) {
  services_.push_back(NewBatchService(context_));
  services_.push_back(NewBlobService(context_));
  services_.push_back(NewWorkService(context_));
}

absl::StatusOr<std::unique_ptr<RpcServer>> RpcServer::Start(
    Farm& farm, const Endpoint& address, const std::optional<DataFolder>& tls,
    int page_port) {
  InitGrpc();
  std::unique_ptr<RpcServer> self(new RpcServer(farm, address, page_port));
  ASSIGN_OR_RETURN(const auto credentials, Credentials(tls, farm.gate()));
  grpc::EnableDefaultHealthCheckService(true);
  grpc::reflection::InitProtoReflectionServerBuilderPlugin();

  grpc::ServerBuilder builder;
  builder.AddListeningPort(address.ToString(), credentials,
                           &self->address_.port);
  // By default a second server would silently share the port.
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
  builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, 60000);
  builder.AddChannelArgument(
      GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS, 5000);
  builder.SetMaxReceiveMessageSize(kMaxMessageBytes);
  // Threads above this number end after one call, and starting one is dear.
  builder.SetSyncServerOption(grpc::ServerBuilder::MAX_POLLERS, 64);
  for (const auto& service : self->services_) {
    builder.RegisterService(service.get());
  }
  self->server_ = builder.BuildAndStart();
  if (self->server_ == nullptr) {
    return Unavailable(
        "cannot listen on {}; is another server there? Give --listen another "
        "address",
        address.ToString());
  }
  return self;
}

RpcServer::~RpcServer() {
  if (server_ == nullptr) return;
  context_.stopping = true;
  context_.farm.dispatcher().Close();
  server_->Shutdown(absl::ToChronoTime(absl::Now() + absl::Seconds(2)));
}

}  // namespace eyebake
