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
