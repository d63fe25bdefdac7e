#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/support/art/compare.h"
#include "tests/worker/small_units.h"
#include "worker/cameras/calibrate.h"

namespace eyebake {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Degrees kTilt{40};
constexpr Degrees kHeading{60};

BakedPose Bake(const PoseArt& pose, const Calibration& calibration) {
  return BakePose(ColorOnly(pose),
                  {{.calibration = calibration}, {.eye_headings = {kHeading}}})
      .value();
}

double Iou(const BakedPose& baked) {
  return art::Compare(baked.eye.at(0), art::Draw(Cart(), kHeading, Degrees(5)))
      .iou;
}

TEST(ConsensusTest, ATurnThatFitsNoCameraStillGetsOneSolid) {
  PoseArt pose;
  for (int i = 0; i < 8; ++i) {
    // Each part is drawn a few pixels from its place, differently each time.
    art::Figure figure = Cart();
    for (int part = 0; part < 3; ++part) {
      const int seed = 3 * i + 7 * part;
      const glm::vec3 slip(seed % 5 - 2, seed * 2 % 5 - 2, seed % 7 - 3);
      figure[part] = figure[part].At(slip * 1.5F);
    }
    pose.frames.push_back(art::Draw(figure, Degrees(45 * i), kTilt));
  }
  const BakedPose baked = Bake(pose, {.tilt = kTilt});
  EXPECT_EQ(baked.facts.method, Method::kHull);
  EXPECT_THAT(baked.facts.notes, Contains(HasSubstr("closest to them all")));
  // The strict hull fits at 0.76, and a relief is true to 0.55.
  EXPECT_GT(baked.facts.fit, 0.78);
  EXPECT_GT(Iou(baked), 0.65);
}

TEST(ConsensusTest, FramesThatChangeShapeStayARelief) {
  PoseArt pose;
  for (int i = 0; i < 8; ++i) {
    pose.frames.push_back(art::Draw(
        {art::Solid::Ball(8.0F + 3.0F * (i * 5 % 8))}, Degrees(45 * i), kTilt));
  }
  EXPECT_EQ(Bake(pose, {.tilt = kTilt}).facts.method, Method::kRelief);
}

TEST(ConsensusTest, ArtInPerspectiveWithShiftsNeedsNone) {
  PoseArt pose = ColorOnly(
      art::DrawTurntable(Cart(), kTilt, 12, false, {.convergence = 0.01F}));
  for (Frame& frame : pose.frames) frame.pivot.y += 2 * Sin(frame.heading * 3);
  const BakedPose baked = Bake(pose, Calibrate({&pose, 1}, {}).values);
  EXPECT_EQ(baked.facts.method, Method::kHull);
  EXPECT_GT(baked.facts.agreement, 0.98);
  EXPECT_THAT(baked.facts.notes, IsEmpty());
  EXPECT_THAT(baked.facts.warnings, IsEmpty());
  EXPECT_GT(Iou(baked), 0.85);
}

}  // namespace
}  // namespace eyebake
