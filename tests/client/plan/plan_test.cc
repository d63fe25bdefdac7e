#include "client/plan/plan.h"

#include <sys/resource.h>

#include <csignal>
#include <cstdlib>
#include <string>
#include <vector>

#include "proto/batch.pb.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

constexpr int kCount = 5000;

// A plan gives back what a plain list of the same nodes and blobs holds.
void ExpectRoundTrip() {
  Plan plan;
  v1::SubmitRequest request;
  std::string art;
  const Plan::SourceId source =
      plan.AddSource([&](int64_t offset, int64_t size, const ByteSink& sink) {
        return sink(std::string_view(art).substr(offset, size));
      });
  for (int i = 0; i < kCount; ++i) {
    const std::string text = fmt::format("pose {:>{}}", i, i % 50);
    request.add_nodes()->set_label(text);
    ASSERT_EQ(plan.AddNode(request.nodes(i)), i);
    plan.AddBlob({Digest::Of(text), std::ssize(text)}, source, std::ssize(art));
    art += text;
  }
  EXPECT_EQ(plan.node_bytes(), request.ByteSizeLong());

  v1::SubmitRequest joined;
  EXPECT_OK(plan.ForEachNodePart([&](const v1::SubmitRequest& part) {
    EXPECT_LT(part.nodes_size(), kCount / 2);
    joined.MergeFrom(part);
    return absl::OkStatus();
  }));
  EXPECT_TRUE(joined.SerializeAsString() == request.SerializeAsString());

  std::string poured;
  EXPECT_OK(plan.ForEachBlobPart(
      [&](std::span<const BlobRef> blobs, const Plan::Reader& read) {
        EXPECT_LT(blobs.size(), kCount / 2);
        for (size_t i = 0; i < blobs.size(); ++i) {
          EXPECT_OK(read(i, [&](std::string_view bytes) {
            EXPECT_EQ(Digest::Of(bytes), blobs[i].digest);
            poured += bytes;
            return absl::OkStatus();
          }));
        }
        return absl::OkStatus();
      }));
  EXPECT_TRUE(poured == art);
}

// The process is a child, whose settings end with it.
void ExitWithRoundTrip() {
  ExpectRoundTrip();
  std::_Exit(::testing::Test::HasFailure() ? 1 : 0);
}

void WithoutTemporaryFolder() {
  setenv("TMPDIR", "/no/such/folder", /*replace=*/1);
  ExitWithRoundTrip();
}

void WithDiskThatFills() {
  constexpr rlimit kRoom = {100'000, 100'000};
  std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &kRoom);
  ExitWithRoundTrip();
}

TEST(Plan, ComesBackWholeAndInOrderAPartAtATime) { ExpectRoundTrip(); }

TEST(PlanDeathTest, NeedsNoTemporaryFolder) {
  EXPECT_EXIT(WithoutTemporaryFolder(), ::testing::ExitedWithCode(0), "");
}

TEST(PlanDeathTest, LosesNothingWhenTheTemporaryFolderFills) {
  EXPECT_EXIT(WithDiskThatFills(), ::testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace eyebake
