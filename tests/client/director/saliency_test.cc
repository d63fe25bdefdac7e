#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "client/director/director.h"

namespace eyebake {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;
using testing::Pointwise;

auto Is(int index, const Features& parts) {
  double sum = 0;
  for (const double part : parts) sum += part;
  return testing::AllOf(
      Field(&RankedUnit::index, index),
      Field(&RankedUnit::parts, Pointwise(DoubleNear(1e-9), parts)),
      Field(&RankedUnit::importance, DoubleNear(sum, 1e-9)));
}

// x is 0, 100, 500: the mean is 200 and the range 500, so the saliencies are
// 0.6, 0.8 and 0.4, which span 0.4. y is 0, 0, 300: 2/3, 2/3 and 1/3, which
// span 1/3.
const std::vector<Unit> kThree = {{.id = 7,
                                   .target = 9,
                                   .position = {0, 0},
                                   .size = 10,
                                   .speed = 8,
                                   .power = 1,
                                   .health = 1},
                                  {.id = 8,
                                   .target = 9,
                                   .position = {100, 0},
                                   .size = 20,
                                   .speed = 0,
                                   .power = 5,
                                   .health = 0.75},
                                  {.id = 9,
                                   .target = 7,
                                   .position = {500, 300},
                                   .size = 50,
                                   .speed = 2,
                                   .power = 2,
                                   .health = 0.5}};

TEST(Rank, MatchesValuesWorkedOutFromTheFormulas) {
  EXPECT_THAT(Rank(kThree),
              ElementsAre(Is(2, {1, 0.25, 0.25, 1.5, 1, 0.08, 1.0 / 18}),
                          Is(1, {0.25, 1, 0, 0, 0.5, 0.16, 1.0 / 9}),
                          Is(0, {0, 0, 1, 0.75, 0, 0.12, 1.0 / 9})));
}

TEST(Rank, FollowsTheWeights) {
  EXPECT_THAT(Rank(kThree, {0, 0, 4, 0, 0, 0, 0}),
              ElementsAre(Is(0, {0, 0, 4}), Is(2, {0, 0, 1}), Is(1, {})));
}

TEST(Rank, OfNoUnitsIsEmpty) { EXPECT_THAT(Rank({}), IsEmpty()); }

TEST(Rank, GivesOneUnitNothing) {
  EXPECT_THAT(Rank(std::span(kThree).first(1)), ElementsAre(Is(0, {})));
}

TEST(Rank, KeepsTiesInOrder) {
  // Two units are equally far from their mean, though rounding may disagree.
  const std::vector<Unit> pair = {{.id = 5, .position = {0.1f, 7.3f}},
                                  {.id = 4, .position = {0.7f, -1.9f}}};
  EXPECT_THAT(Rank(pair), ElementsAre(Is(0, {}), Is(1, {})));
}

TEST(Rank, LeavesTheHiddenAndTheDeadOutOfEverySum) {
  std::vector<Unit> units = kThree;
  units.push_back({.id = 1, .target = 8, .size = 900, .visible = false});
  units.push_back({.id = 2, .target = 8, .power = 900, .health = 0});
  const std::vector<RankedUnit> alone = Rank(kThree);
  EXPECT_THAT(Rank(units),
              ElementsAre(Is(2, alone[0].parts), Is(1, alone[1].parts),
                          Is(0, alone[2].parts)));
}

TEST(Rank, PeakInhibitionPrefersOneOutlierToManyAlike) {
  // One of four is large, (1 - 1/4)^2, and three are strong, (1 - 3/4)^2.
  const std::vector<Unit> units = {{.id = 0, .power = 1},
                                   {.id = 1, .power = 1},
                                   {.id = 2, .power = 1},
                                   {.id = 3, .size = 2}};
  EXPECT_THAT(Rank(units, kDefaultWeights, Inhibition::kPeak),
              ElementsAre(Is(3, {9.0 / 16}), Is(0, {0, 1.0 / 16}),
                          Is(1, {0, 1.0 / 16}), Is(2, {0, 1.0 / 16})));
}

}  // namespace
}  // namespace eyebake
