// Submits a batch over gRPC.

#include <grpcpp/channel.h>

#include "common/rpc/farm_channel.h"
#include "common/version/version.h"
#include "proto/bake.pb.h"
#include "proto/farm.grpc.pb.h"
#include "server/rpc/rpc_server.h"
#include "tests/support/farm/test_farm.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

// One for each node, and a last one with the rest.
std::vector<v1::SubmitPart> PartsOf(v1::SubmitRequest request) {
  std::vector<v1::SubmitPart> parts;
  for (const v1::Node& node : request.nodes()) {
    *parts.emplace_back().mutable_request()->add_nodes() = node;
  }
  request.clear_nodes();
  *parts.emplace_back().mutable_request() = request;
  parts.back().set_last(true);
  return parts;
}

class Submit : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_OK_AND_ASSIGN(
        server_, RpcServer::Start(*farm_, {"127.0.0.1", 0}, std::nullopt, 0));
    ASSERT_OK_AND_ASSIGN(channel_,
                         FarmChannel::Open({server_->address().ToString()}));
  }

  absl::StatusOr<BatchId> Send(const std::vector<v1::SubmitPart>& parts) {
    v1::Batches::Stub stub(channel_->channel());
    const auto context = channel_->NewContext();
    v1::SubmitResponse response;
    const auto stream = stub.SubmitInParts(context.get(), &response);
    for (const v1::SubmitPart& part : parts) stream->Write(part);
    stream->WritesDone();
    RETURN_IF_ERROR(FromGrpc(stream->Finish()));
    return BatchId(response.batch());
  }

  int64_t Batches() { return farm_.Number("SELECT count(*) FROM batches"); }

  const std::vector<Step> chain_ = {{"a"}, {"b", {0}}, {"c", {0, 1}}};
  TestFarm farm_;
  std::unique_ptr<RpcServer> server_;
  std::optional<FarmChannel> channel_;
};

TEST_F(Submit, InPartsMakesTheSameJobsAsWhole) {
  ASSERT_OK_AND_ASSIGN(const BatchId parts, Send(PartsOf(Request(chain_))));
  EXPECT_THAT(farm_.WorkAll(), ::testing::ElementsAre("a", "b", "c"));
  ASSERT_OK_AND_ASSIGN(const BatchId whole, farm_.Submit(Request(chain_)));
  EXPECT_NE(parts, whole);
  EXPECT_EQ(farm_.Describe(whole).jobs().cached(), 3);
  EXPECT_EQ(farm_.Fetch(parts), farm_.Fetch(whole));
}

TEST_F(Submit, AgainGivesTheFirstBatch) {
  const v1::SubmitRequest request = Request(chain_);
  ASSERT_OK_AND_ASSIGN(const BatchId first, Send(PartsOf(request)));
  EXPECT_EQ(Send(PartsOf(request)).value(), first);
  EXPECT_EQ(Batches(), 1);
}

TEST_F(Submit, ThatEndsBeforeItsLastPartLeavesNoBatch) {
  std::vector<v1::SubmitPart> parts = PartsOf(Request(chain_));
  parts.back().set_last(false);
  EXPECT_THAT(Send(parts), FailsWith("before its last part"));
  EXPECT_EQ(Batches(), 0);
}

TEST_F(Submit, InPartsHasTheLimitOfOneMessage) {
  v1::SubmitRequest request = Request(chain_);
  for (v1::Node& node : *request.mutable_nodes()) {
    node.mutable_settings()->resize(kMaxMessageBytes / 3);
  }
  EXPECT_THAT(Send(PartsOf(request)), FailsWith("over the limit of 64"));
  EXPECT_EQ(Batches(), 0);
}

TEST_F(Submit, WithASettingOfANewerClientIsRefusedWithBothVersions) {
  const auto send = [&](const v1::ReconstructJob& job) {
    v1::SubmitRequest request = Request({{"pose"}});
    request.set_version("eyebake 9.0.0");
    request.mutable_nodes(0)->set_settings(job.SerializeAsString());
    return Send(PartsOf(request));
  };
  const auto with = [](const char* name, double number) {
    v1::ReconstructJob job;
    v1::SettingValue& setting = *job.add_settings();
    setting.set_name(name);
    setting.add_numbers(number);
    return job;
  };
  const v1::ReconstructJob known = with("voxel", 2);
  v1::ReconstructJob new_field = known;
  v1::ReconstructJob::GetReflection()
      ->MutableUnknownFields(&new_field)
      ->AddVarint(999, 1);
  for (const v1::ReconstructJob& job :
       {new_field, with("sparkle", 1), with("kind", 99)}) {
    EXPECT_THAT(send(job), FailsWith("eyebake 9.0.0"));
    EXPECT_THAT(send(job), FailsWith(std::string(ReleaseVersion())));
  }
  EXPECT_EQ(Batches(), 0);
  EXPECT_OK(send(known));
}

}  // namespace
}  // namespace eyebake
