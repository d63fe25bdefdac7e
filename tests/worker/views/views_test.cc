#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/worker/small_units.h"
#include "worker/views/agreement.h"
#include "worker/views/outline.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

constexpr Degrees kTilt{40};

Agreement AgreementOf(const PoseArt& pose) {
  std::vector<View> views;
  for (const Frame& frame : pose.frames)
    views.push_back(PlaceView(frame, {.tilt = kTilt}));
  return MeasureAgreement(views);
}

TEST(OutlineTest, ReachesAsFarAsABallToAFractionOfAPixel) {
  const Outline outline =
      TraceOutline(art::Draw({art::Solid::Ball(10.3F)}, Degrees(0), kTilt));
  for (int angle = 0; angle < 360; angle += 10) {
    const glm::vec2 direction(Cos(Degrees(angle)), Sin(Degrees(angle)));
    EXPECT_NEAR(glm::dot(outline.Farthest(direction).at, direction), 10.3, 0.2);
  }
}

TEST(OutlineTest, ArtThatItsCellCutsOffStillAgrees) {
  const PoseArt pose =
      art::DrawTurntable(Cart(), kTilt, 8, false, {.size = {44, 100}});
  std::vector<Outline> outlines;
  for (const Frame& frame : pose.frames)
    outlines.push_back(TraceOutline(frame));
  EXPECT_LT(Residual(FindTangencies(outlines, kTilt), 0), Tolerance(outlines));
}

TEST(CleanTest, KeepsTheRounderHeadingOfTwoCopies) {
  PoseArt pose = art::DrawTurntable(Cart(), kTilt, 8);
  for (const auto& [copy, original] : {std::pair(1, 0), std::pair(3, 4)}) {
    pose.frames[copy] = pose.frames[original];
    pose.frames[copy].heading = Degrees(45 * copy);
  }
  pose.frames[6].color = {};
  const CleanArt clean = Clean(pose);
  EXPECT_THAT(clean.distinct, ElementsAre(0, 2, 4, 5, 7));
  EXPECT_FALSE(clean.mirrored);
}

TEST(CleanTest, FindsAWesternHalfThatIsOnlyMirrored) {
  PoseArt pose = art::DrawTurntable(Cart(), kTilt, 8);
  for (int i = 5; i < 8; ++i) pose.frames[i] = Mirrored(pose.frames[8 - i]);
  const CleanArt clean = Clean(pose);
  EXPECT_THAT(clean.distinct, ElementsAre(0, 1, 2, 3, 4));
  EXPECT_TRUE(clean.mirrored);
}

TEST(AgreementTest, ATurntableAgrees) {
  const Agreement agreement =
      AgreementOf(art::DrawTurntable(Cart(), kTilt, 16));
  EXPECT_GT(agreement.iou, 0.98);
  EXPECT_TRUE(agreement.one_solid);
  EXPECT_THAT(agreement.strays, IsEmpty());
}

TEST(AgreementTest, AUnitThatKeepsFacingTheCameraDoesNot) {
  PoseArt pose;
  for (int i = 0; i < 8; ++i) {
    pose.frames.push_back(art::Draw(Cart(), Degrees(100 + 3 * i), kTilt));
    pose.frames.back().heading = Degrees(45 * i);
  }
  const Agreement agreement = AgreementOf(pose);
  EXPECT_LT(agreement.iou, 0.9);
  EXPECT_FALSE(agreement.one_solid);
  EXPECT_THAT(agreement.strays, IsEmpty());
}

TEST(AgreementTest, FindsTwoSwappedDirections) {
  PoseArt pose = art::DrawTurntable(Cart(), kTilt, 8);
  std::swap(pose.frames[6].heading, pose.frames[7].heading);
  EXPECT_THAT(AgreementOf(pose).strays, ElementsAre(6, 7));
}

TEST(AgreementTest, FindsAMuzzleFlash) {
  PoseArt pose = art::DrawTurntable(Cart(), kTilt, 8);
  art::Figure firing = Cart();
  firing.push_back(art::Solid::Ball(6).At({0, 32, 0}));
  pose.frames[2] = art::Draw(firing, Degrees(90), kTilt);
  const Agreement agreement = AgreementOf(pose);
  EXPECT_TRUE(agreement.one_solid);
  EXPECT_THAT(agreement.strays, ElementsAre(2));
}

}  // namespace
}  // namespace eyebake
