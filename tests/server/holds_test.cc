// Holds on the store that nobody comes back for.

#include "server/table/batches.h"
#include "tests/support/farm/test_farm.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

constexpr absl::Duration kDay = absl::Hours(24);

class Holds : public testing::Test {
 protected:
  BatchId Submit(const std::string& name, bool keep = false) {
    CHECK(farm_.Put("art").ok());
    v1::SubmitRequest request = Request({{.name = "f", .art = "art"}});
    request.set_name(name);
    request.set_keep(keep);
    return farm_.Submit(request).value();
  }

  // Whether a newcomer can have the whole store after `time`.
  bool IsFreeAfter(absl::Duration time) {
    farm_.Pass(time);
    return farm_.Put(std::string(20, 'x')).ok();
  }

  int64_t Holders() {
    return farm_.Number("SELECT sum(holds_blobs) FROM batches");
  }

  TestFarm farm_{/*store_bytes=*/20};
};

TEST_F(Holds, OfAnUnfetchedBatchLapseAfterAWeek) {
  Submit("");
  farm_.WorkAll();
  EXPECT_FALSE(IsFreeAfter(6 * kDay));
  EXPECT_TRUE(IsFreeAfter(2 * kDay));
}

TEST_F(Holds, OfAKeptBatchNeverLapse) {
  Submit("nightly", /*keep=*/true);
  farm_.WorkAll();
  Submit("nightly");
  EXPECT_FALSE(IsFreeAfter(3650 * kDay));
}

TEST_F(Holds, EndWithANewerBatchOfTheSameName) {
  for (const char* name : {"nightly", "nightly", "nightly", "", "", "weekly"}) {
    Submit(name);
    farm_.WorkAll();
  }
  EXPECT_EQ(Holders(), 4);
}

TEST_F(Holds, ComeBackForAFetchOfAnOldBatch) {
  const BatchId batch = Submit("");
  farm_.WorkAll();
  farm_.Pass(30 * kDay);
  ASSERT_OK(farm_.Apply(BeginFetch, batch));
  EXPECT_FALSE(IsFreeAfter(absl::Minutes(30)));
  EXPECT_TRUE(IsFreeAfter(kDay));
}

TEST_F(Holds, OfABatchThatNeverRunsEndOnlyWhenTheRoomIsNeeded) {
  const BatchId batch = Submit("");
  EXPECT_FALSE(IsFreeAfter(6 * kDay));
  farm_.Pass(365 * kDay);
  EXPECT_EQ(farm_.Describe(batch).state(), v1::BATCH_STATE_RUNNING);
  EXPECT_TRUE(IsFreeAfter(kDay));
  EXPECT_EQ(farm_.Describe(batch).state(), v1::BATCH_STATE_CANCELLED);
}

TEST(TimeLeft, IsNotGivenWhenTheClockHasBeenSetBack) {
  TestFarm farm;
  const BatchId batch = farm.Start(Steps("pose", 3));
  const v1::Lease lease = farm.Claim();
  farm.Pass(absl::Seconds(2));
  ASSERT_OK(farm.Work(lease));
  EXPECT_DOUBLE_EQ(farm.Describe(batch).seconds_left(), 4);
  farm.Pass(-absl::Hours(1));
  EXPECT_FALSE(farm.Describe(batch).has_seconds_left());
}

}  // namespace
}  // namespace eyebake
