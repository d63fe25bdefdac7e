#include "server/table/batches.h"
#include "server/table/retention.h"
#include "tests/support/farm/test_farm.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

std::vector<Step> Chain(const std::string& name = "f") {
  return {{.name = name, .art = "art"}, {.name = "g", .needs = {0}}};
}

void Forget(TestFarm& farm, const HistoryLimits& limits) {
  ASSERT_OK(farm->table().Write([&](Transaction& txn) {
    ForgetOldBatches(txn, limits);
    return absl::OkStatus();
  }));
}

TEST(History, AnOldBatchLeavesNoRowsButItsResults) {
  for (const HistoryLimits limits :
       {HistoryLimits{.batches = 1}, {.nodes = 1}}) {
    TestFarm farm;
    farm.Fetch(farm.Start(Chain()));
    ASSERT_OK(farm.Apply(CancelBatch, farm.Start(Chain("unwanted"))));
    farm.Fetch(farm.Start(Steps("latest", 1)));
    Forget(farm, limits);
    EXPECT_EQ(farm.Number("SELECT count(*) FROM batches"), 3);

    farm.Pass(absl::Hours(2));
    Forget(farm, limits);
    EXPECT_EQ(farm.Number("SELECT sum(id) FROM batches"), 3);
    EXPECT_EQ(farm.Number(R"(SELECT min(batch) FROM (
        SELECT batch FROM nodes UNION SELECT batch FROM node_specs
        UNION SELECT batch FROM node_counts UNION SELECT batch FROM edges
        UNION SELECT batch FROM batch_inputs))"),
              3);
    EXPECT_EQ(farm.Number("SELECT count(*) FROM jobs"), 3);
    EXPECT_EQ(farm.Number("SELECT sum(n) FROM job_counts"), 3);
    EXPECT_EQ(farm.Describe(farm.Start(Chain())).jobs().cached(), 2);
  }
}

TEST(History, AnEvictedResultOfAForgottenBatchLeavesNoRow) {
  TestFarm farm(/*store_bytes=*/20);
  farm.Fetch(farm.Start(Chain()));
  farm.Pass(absl::Hours(2));
  Forget(farm, {.batches = 0});
  ASSERT_OK(farm.Put(std::string(20, 'x')));
  EXPECT_EQ(farm.Number("SELECT count(*) FROM jobs"), 0);
}

TEST(History, SparesWhatIsUnfetchedKeptOrTheLatestOfAName) {
  TestFarm farm;
  const auto submit = [&](const std::string& name, bool keep) {
    v1::SubmitRequest request = Request(Steps("job", 1));
    request.set_name(name);
    request.set_keep(keep);
    return farm.Submit(request).value();
  };
  farm.Fetch(submit("nightly", /*keep=*/false));
  farm.Fetch(submit("nightly", /*keep=*/false));
  farm.Fetch(submit("", /*keep=*/true));
  submit("", /*keep=*/false);
  farm.Pass(absl::Hours(2));
  Forget(farm, {.batches = 0});
  EXPECT_THAT(farm->Find("1"), FailsWith("no batch"));
  EXPECT_EQ(farm.Number("SELECT count(*) FROM batches"), 3);
}

}  // namespace
}  // namespace eyebake
