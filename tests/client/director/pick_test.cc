#include "client/director/pick.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

namespace eyebake {
namespace {

using testing::ElementsAre;
using testing::Key;

class PickTest : public testing::Test {
 protected:
  // Unit 0 is the most important and unit 7 the least; types alternate.
  PickTest() {
    for (int i = 0; i < 8; ++i) {
      units_.push_back({.id = i, .type = i % 2, .size = 100.0f - i});
    }
  }

  // How often each unit is picked in a thousand draws.
  std::map<int, int> Picks(const std::optional<Unit>& previous = {}) {
    Random random(1);
    std::map<int, int> counts;
    for (int i = 0; i < 1000; ++i) {
      ++counts[PickSubject(units_, previous, kDefaultWeights, random)->index];
    }
    return counts;
  }

  std::vector<Unit> units_;
};

TEST_F(PickTest, DrawsEvenlyFromTheTopFive) {
  const auto picks = Picks();
  EXPECT_THAT(picks, ElementsAre(Key(0), Key(1), Key(2), Key(3), Key(4)));
  for (const auto& [unit, count] : picks) EXPECT_NEAR(count, 200, 50);
}

TEST_F(PickTest, RejectsTheTypeJustShown) {
  EXPECT_THAT(Picks(units_[0]), ElementsAre(Key(1), Key(3)));
}

TEST_F(PickTest, ChangesTheUnitWhenAllAreOfOneType) {
  for (Unit& unit : units_) unit.type = 0;
  EXPECT_THAT(Picks(units_[0]), ElementsAre(Key(1), Key(2), Key(3), Key(4)));
}

TEST_F(PickTest, TakesTheTargetHalfOfTheTime) {
  EXPECT_NEAR(Picks(Unit{.id = 0, .target = 7})[7], 500, 60);
}

TEST_F(PickTest, PutsTheSelectionBeforeObjectivesAndThoseBeforeTheRest) {
  units_[6].objective = true;
  EXPECT_THAT(Picks(Unit{.id = 0, .target = 1}), ElementsAre(Key(6)));
  units_[7].selected = true;
  EXPECT_THAT(Picks(units_[7]), ElementsAre(Key(7)));
}

TEST_F(PickTest, NeverTakesAHiddenUnit) {
  units_[0].selected = units_[0].objective = true;
  units_[0].visible = false;
  EXPECT_FALSE(Picks(Unit{.id = 1, .target = 0, .type = 1}).contains(0));
  Random random(1);
  EXPECT_FALSE(
      PickSubject(std::span(units_).first(1), {}, kDefaultWeights, random));
}

}  // namespace
}  // namespace eyebake
