#include "client/reel/stage/animation.h"

#include <gtest/gtest.h>

namespace eyebake {
namespace {

TEST(ActivityNamed, GoesByWordsAndNotByTheLettersOfAUnitsName) {
  for (const char* name : {"Walking", "RUNNING", "move2", "walkcycle",
                           "soldier_walk", "firebat/walk", "WalkingToIdle"}) {
    EXPECT_EQ(ActivityNamed(name), Activity::kMove) << name;
  }
  EXPECT_EQ(ActivityNamed("GndAttkInit"), Activity::kAttack);
  EXPECT_EQ(ActivityNamed("walker dies"), Activity::kDie);
  EXPECT_EQ(ActivityNamed("flyer-idle"), Activity::kIdle);
  EXPECT_EQ(ActivityNamed("grenadier"), std::nullopt);
}

}  // namespace
}  // namespace eyebake
