#include "client/farm/patience.h"

#include <gtest/gtest.h>

namespace eyebake {
namespace {

constexpr absl::Time kStart = absl::UnixEpoch();

TEST(Patience, IsLongerOnceTheFarmHasAnswered) {
  Patience patience;
  EXPECT_EQ(patience.limit(), Patience::kForNewFarm);
  patience.Heard();
  EXPECT_EQ(patience.limit(), Patience::kForKnownFarm);
}

TEST(Patience, ANightsSleepAfterAnAnswerUsesNoneOfIt) {
  Patience patience;
  patience.Failed(kStart);
  patience.Heard();
  const absl::Time morning = kStart + absl::Hours(8);
  EXPECT_EQ(patience.Failed(morning), absl::ZeroDuration());
  EXPECT_EQ(patience.Failed(morning + absl::Seconds(9)), absl::Seconds(9));
}

}  // namespace
}  // namespace eyebake
