#include "client/director/crowd.h"

#include <gtest/gtest.h>

#include "client/director/random.h"

namespace eyebake {
namespace {

TEST(Crowd, BlocksOnlyWhatIsBehindABody) {
  const std::vector<Unit> units = {{.position = {100, 0, 0}, .size = 10}};
  const Crowd crowd(units);
  const glm::vec3 eye(0, 0, 10);
  EXPECT_TRUE(crowd.Blocks(eye, {200, 10, 10}, Crowd::kNobody));
  EXPECT_FALSE(crowd.Blocks(eye, {200, 10, 10}, /*except=*/0));
  EXPECT_FALSE(crowd.Blocks(eye, {200, 40, 10}, Crowd::kNobody));
  EXPECT_FALSE(crowd.Blocks(eye, {50, 0, 10}, Crowd::kNobody));
  EXPECT_FALSE(crowd.Blocks(eye, {-200, 0, 10}, Crowd::kNobody));
}

TEST(Crowd, AnswersAlikeOnceItIsSorted) {
  Random random(5);
  const auto somewhere = [&] {
    return Vec3{random.Between(-300, 300), random.Between(-900, 900),
                random.Between(0, 200)};
  };
  std::vector<Unit> units(80);
  for (Unit& unit : units) {
    unit = {.position = somewhere(), .size = random.Between(5, 40)};
  }
  const Crowd plain(units);
  Crowd sorted(units);
  sorted.Sort();
  for (int i = 0; i < 800; ++i) {
    const int body = i % 80;
    const glm::vec3 eye = ToGlm(somewhere()) * glm::vec3(1, 1, 3);
    const glm::vec3 point = BallOf(units[body]).center;
    ASSERT_EQ(sorted.Blocks(eye, point, body), plain.Blocks(eye, point, body));
    ASSERT_EQ(sorted.AnyNear(eye, 3, body), plain.AnyNear(eye, 3, body));
  }
}

TEST(Crowd, KnowsABuildingByItsBox) {
  // A wall that runs east, far longer than its ball.
  const std::vector<Unit> units = {
      {.heading = 90, .size = 10, .box = {20, 400, 100}}};
  const Crowd crowd(units);
  EXPECT_TRUE(crowd.Blocks({150, -90, 50}, {150, 90, 50}, Crowd::kNobody));
  EXPECT_FALSE(crowd.Blocks({150, -90, 50}, {150, 90, 50}, /*except=*/0));
  EXPECT_FALSE(crowd.Blocks({250, -90, 50}, {250, 90, 50}, Crowd::kNobody));
  EXPECT_FALSE(crowd.Blocks({150, -90, 200}, {150, 90, 50}, Crowd::kNobody));
  EXPECT_GT(crowd.Outside({150, 2, 50}).y, 10);
}

TEST(Crowd, FindsAWayOutOfAnyHeap) {
  Random random(3);
  const auto somewhere = [&] {
    return Vec3{random.Between(-90, 90), random.Between(-90, 90),
                random.Between(0, 90)};
  };
  std::vector<Unit> heap(60);
  for (Unit& unit : heap) {
    unit = {.position = somewhere(), .size = random.Between(5, 40)};
  }
  const Crowd crowd(heap);
  for (int i = 0; i < 200; ++i) {
    const glm::vec3 from = ToGlm(somewhere());
    const glm::vec3 eye = crowd.Outside(from);
    ASSERT_GE(eye.z, from.z);
    for (const Unit& unit : heap) {
      ASSERT_GT(glm::distance(eye, BallOf(unit).center), unit.size);
    }
  }
}

}  // namespace
}  // namespace eyebake
