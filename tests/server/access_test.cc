// Calls every RPC that the .proto files declare, over TLS, as each role.

#include <google/protobuf/descriptor.h>
#include <grpcpp/channel.h>
#include <grpcpp/generic/generic_stub.h>

#include <future>
#include <set>

#include "common/rpc/farm_channel.h"
#include "server/access/certificate.h"
#include "server/rpc/rpc_server.h"
#include "tests/support/farm/test_farm.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

class Access : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK(MakeCertificate(farm_.data(), {}));
    ASSERT_OK_AND_ASSIGN(
        server_, RpcServer::Start(*farm_, {"127.0.0.1", 0}, farm_.data(), 0));
    ASSERT_OK_AND_ASSIGN(channel_,
                         FarmChannel::Open({server_->address().ToString(),
                                            farm_.data().certificate()}));
  }

  std::string Token(const std::string& name, Role role, bool revoked = false) {
    std::string token;
    EXPECT_OK(farm_->table().Write([&](Transaction& txn) {
      token = AddToken(txn, name, role).value();
      return revoked ? RevokeToken(txn, name) : absl::OkStatus();
    }));
    return token;
  }

  // On the wire, a stream of one message is a unary call.
  grpc::StatusCode Call(const std::string& path, const std::string& token,
                        const std::string& request = "") {
    const auto context = channel_->NewContext();
    if (!token.empty())
      context->AddMetadata("authorization", "Bearer " + token);
    grpc::Slice slice(request);
    const grpc::ByteBuffer sent(&slice, 1);
    grpc::ByteBuffer received;
    std::promise<grpc::StatusCode> code;
    grpc::GenericStub(channel_->channel())
        .UnaryCall(context.get(), path, {}, &sent, &received,
                   [&](const grpc::Status& status) {
                     code.set_value(status.error_code());
                   });
    return code.get_future().get();
  }

  TestFarm farm_{kGibibyte, /*tokens_required=*/true};
  std::unique_ptr<RpcServer> server_;
  std::optional<FarmChannel> channel_;
};

std::set<std::string> RolesFor(const std::string& service,
                               const std::string& method) {
  if (service == "Blobs") return {"person", "admin", "worker"};
  if (service == "Work") return {"worker"};
  if (method == "Drain") return {"admin"};
  return {"person", "admin"};
}

TEST_F(Access, EveryRpcRefusesNoTokenARevokedOneAndTheWrongRole) {
  const std::string revoked = Token("gone", Role::kAdmin, /*revoked=*/true);
  std::map<std::string, std::string> tokens;
  for (const char* role : {"person", "admin", "worker", "viewer"}) {
    tokens[role] = Token(role, *ParseRole(role));
  }
  const auto* file =
      google::protobuf::DescriptorPool::generated_pool()->FindFileByName(
          "proto/farm.proto");
  ASSERT_NE(file, nullptr);
  ASSERT_EQ(file->service_count(), 3);
  for (int i = 0; i < file->service_count(); ++i) {
    const auto& service = *file->service(i);
    for (int j = 0; j < service.method_count(); ++j) {
      const std::string& method = service.method(j)->name();
      const std::string path = "/" + service.full_name() + "/" + method;
      SCOPED_TRACE(path);
      for (const std::string& bad : {std::string(), revoked, RandomToken()}) {
        EXPECT_EQ(Call(path, bad), grpc::UNAUTHENTICATED);
      }
      for (const auto& [role, token] : tokens) {
        const grpc::StatusCode code = Call(path, token);
        EXPECT_NE(code, grpc::UNAUTHENTICATED) << role;
        EXPECT_EQ(code != grpc::PERMISSION_DENIED,
                  RolesFor(service.name(), method).contains(role))
            << role;
      }
    }
  }
}

TEST_F(Access, OnlyTheOwnerOrAnAdminCancelsOrRetries) {
  farm_.Start(Steps("job", 1), "ana");
  v1::BatchRequest request;
  request.set_batch("1");
  const std::string ana = Token("ana", Role::kPerson);
  const std::string ben = Token("ben", Role::kPerson);
  const std::string lead = Token("lead", Role::kAdmin);
  for (const char* path :
       {"/eyebake.v1.Batches/Cancel", "/eyebake.v1.Batches/Retry"}) {
    const std::string bytes = request.SerializeAsString();
    EXPECT_EQ(Call(path, ben, bytes), grpc::PERMISSION_DENIED);
    EXPECT_EQ(Call(path, ana, bytes), grpc::OK);
    EXPECT_EQ(Call(path, lead, bytes), grpc::OK);
  }
}

TEST_F(Access, HealthIsOpenToProbesAndReflectionNeedsAToken) {
  EXPECT_EQ(Call("/grpc.health.v1.Health/Check", ""), grpc::OK);
  const std::string reflect =
      "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
  const std::string list_services("\x3a\x00", 2);
  EXPECT_EQ(Call(reflect, "", list_services), grpc::UNAUTHENTICATED);
  EXPECT_EQ(Call(reflect, Token("ana", Role::kPerson), list_services),
            grpc::OK);
}

}  // namespace
}  // namespace eyebake
