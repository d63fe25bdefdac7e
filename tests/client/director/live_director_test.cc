#include <gtest/gtest.h>

#include "client/director/director.h"
#include "client/director/space.h"

namespace eyebake {
namespace {

constexpr float kFrame = 1.0f / 30;

class LiveDirectorTest : public testing::Test {
 protected:
  // Shows unit 1 for two seconds, and lets go of it.
  void SetUp() override {
    for (int i = 0; i < 60; ++i) now_ = director_.Step(kFrame, units_);
    ASSERT_EQ(now_.subject, 1);
    units_[0].selected = false;
  }

  float SecondsToCut() {
    int frames = 0;
    do {
      now_ = director_.Step(kFrame, units_);
    } while (++frames < 1000 && !now_.cut);
    return static_cast<float>(frames) * kFrame;
  }

  std::vector<Unit> units_ = {
      {.id = 1, .type = 0, .size = 40, .selected = true},
      {.id = 2, .type = 1, .position = {5000, 0, 0}, .size = 40}};
  LiveDirector director_;
  Direction now_;
};

TEST_F(LiveDirectorTest, PlaysAShotOutAndChangesSubjectAndStyle) {
  const int style = now_.shot;
  EXPECT_NEAR(SecondsToCut(), 4, 0.1);
  EXPECT_EQ(now_.subject, 2);
  EXPECT_NE(now_.shot, style);
}

TEST_F(LiveDirectorTest, HoldsOnADeathAndThenFallsBack) {
  units_.erase(units_.begin());
  EXPECT_NEAR(SecondsToCut(), 1.2, 0.1);
  EXPECT_EQ(now_.subject, 2);
}

TEST_F(LiveDirectorTest, LeavesASubjectThatHidesAtOnce) {
  units_[0].visible = false;
  EXPECT_EQ(SecondsToCut(), kFrame);
  EXPECT_EQ(now_.subject, 2);
}

TEST_F(LiveDirectorTest, GoesToWhatThePlayerSelects) {
  units_[1].selected = true;
  EXPECT_EQ(SecondsToCut(), kFrame);
  EXPECT_EQ(now_.reason, PickReason::kSelected);
}

TEST_F(LiveDirectorTest, CutsWhenAnotherUnitGetsInTheWay) {
  const glm::vec3 between = ToGlm(now_.camera.position) / 2.0f;
  units_.push_back(
      {.id = 3, .position = {between.x, between.y, 0}, .size = 60});
  EXPECT_LT(SecondsToCut(), 0.6f);
}

TEST_F(LiveDirectorTest, StaysOutOfAUnitThatAppearsOnTheCamera) {
  const Vec3 eye = now_.camera.position;
  units_.push_back({.id = 3, .position = {eye.x, eye.y, 0}, .size = 100});
  const glm::vec3 moved = ToGlm(director_.Step(kFrame, units_).camera.position);
  EXPECT_GT(glm::distance(moved, BallOf(units_[2]).center), 100);
}

TEST_F(LiveDirectorTest, WaitsOnAnEmptyField) {
  const std::vector<Unit> cast = std::exchange(units_, {});
  SecondsToCut();
  EXPECT_EQ(now_.subject, kNoUnit);
  EXPECT_EQ(director_.Step(kFrame, {}).camera, now_.camera);
  EXPECT_TRUE(director_.Step(kFrame, cast).cut);
}

}  // namespace
}  // namespace eyebake
