#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "tests/worker/small_units.h"
#include "worker/cameras/calibrate.h"
#include "worker/cameras/patch_match.h"
#include "worker/views/epipolar.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Degrees kTilt{34};
constexpr float kConvergence = 1.0F / 110;

PoseArt ConvergingCart(float convergence = 0) {
  return art::DrawTurntable(Cart(), kTilt, 8, false,
                            {.convergence = convergence});
}

CalibrationResult Refined(const PoseArt& pose, const CameraHints& hints = {}) {
  return Calibrate({&pose, 1}, hints);
}

// No move of the unit or its axis gives any part of these.
glm::vec2 Slip(Degrees heading) {
  return {2 * Cos(heading * 2), 1.5 * Sin(heading * 3)};
}

PoseArt Slipped(PoseArt pose) {
  for (Frame& frame : pose.frames) frame.pivot -= Slip(frame.heading);
  return pose;
}

TEST(EpipolarTest, BothViewsGiveAPointTheSameLevel) {
  const glm::vec3 point(17, -23, 11);
  for (const float convergence : {0.0F, kConvergence}) {
    for (const double turn : {-100, 20, 45, 180, 270}) {
      const Camera first(Degrees(15), kTilt, 1, convergence);
      const Camera second(Degrees(15 + turn), kTilt, 1, convergence);
      const EpipolarLines lines(Degrees(turn), kTilt, convergence);
      EXPECT_NEAR(lines.Gap(glm::vec2(first.FrameFromUnit(point)),
                            glm::vec2(second.FrameFromUnit(point))),
                  0, 1e-4);
      EXPECT_NEAR(lines.Level(lines.Point(12, -7)), -7, 1e-9);
    }
  }
}

TEST(PatchMatchTest, MatchesLieOnTheTrueLinesThoughTheCamerasAreOff) {
  const PoseArt pose = ConvergingCart();
  View first = PlaceOutline(pose.frames[1], {.tilt = kTilt});
  const View second = PlaceOutline(pose.frames[2], {.tilt = kTilt});
  const glm::vec2 slip(0, 1.25F);
  first.frame.pivot += slip;
  const EpipolarLines lines(Degrees(45), kTilt, 0);
  std::vector<double> gaps;
  for (const PatchMatch& match : MatchPatches(first, second)) {
    gaps.push_back(std::abs(lines.Gap(match.first + slip, match.second)));
  }
  ASSERT_GT(gaps.size(), 30);
  std::ranges::sort(gaps);
  EXPECT_LT(gaps[gaps.size() / 2], 0.5);
}

TEST(RefineTest, SoundArtKeepsAPlainCamera) {
  const CalibrationResult result = Refined(ColorOnly(ConvergingCart()));
  EXPECT_EQ(result.values.convergence, 0);
  EXPECT_THAT(result.values.corrections, IsEmpty());
  EXPECT_THAT(result.report.headings, IsEmpty());
}

TEST(RefineTest, FindsThePerspectiveAndReadsDepthThroughIt) {
  const CalibrationResult result = Refined(ConvergingCart(kConvergence));
  EXPECT_NEAR(result.values.tilt.value(), kTilt.value(), 1);
  EXPECT_NEAR(result.values.convergence, kConvergence, 0.1 * kConvergence);
  EXPECT_THAT(result.values.corrections, IsEmpty());
  EXPECT_NEAR(result.values.depth_code.value().per_pixel, 1, 0.03);
  EXPECT_THAT(result.report.warnings, IsEmpty());
  EXPECT_THAT(result.report.notes, ElementsAre(HasSubstr("perspective")));
}

TEST(RefineTest, FindsEachDirectionsShift) {
  for (const float convergence : {0.0F, kConvergence}) {
    const CalibrationResult result =
        Refined(Slipped(ConvergingCart(convergence)));
    EXPECT_NEAR(result.values.tilt.value(), kTilt.value(), 1);
    EXPECT_NEAR(result.values.convergence, convergence, 0.1 * convergence);
    EXPECT_EQ(result.values.axis_offset, 0);
    ASSERT_EQ(result.values.corrections.size(), 8);
    for (const auto& [heading, turn, shift] : result.values.corrections) {
      EXPECT_EQ(turn, Degrees(0));
      EXPECT_LT(glm::distance(shift, Slip(heading)), 0.6) << heading.value();
    }
    EXPECT_NEAR(result.values.depth_code.value().per_pixel, 1, 0.03);
    EXPECT_THAT(result.report.warnings, IsEmpty());
  }
}

TEST(RefineTest, StatingTheFittedTiltAndAxisKeepsTheCorrections) {
  const PoseArt pose = ColorOnly(Slipped(ConvergingCart()));
  const Calibration found = Refined(pose).values;
  const Calibration pinned =
      Refined(pose, {.tilt = found.tilt, .axis_offset = found.axis_offset})
          .values;
  ASSERT_EQ(pinned.corrections.size(), found.corrections.size());
  for (size_t i = 0; i < found.corrections.size(); ++i) {
    EXPECT_EQ(pinned.corrections[i].shift, found.corrections[i].shift);
  }
}

TEST(RefineTest, PaintTellsTheTiltOfAShapeThatIsRoundFromAbove) {
  const PoseArt drum = ColorOnly(art::DrawTurntable(
      {art::Solid::Cylinder(18, 24).Painted(Patchwork)}, Degrees(52), 8));
  const CalibrationResult result =
      Calibrate({&drum, 1}, {}, {.units = {{Degrees(30), true}}});
  EXPECT_EQ(result.report.tilt_source, "outlines");
  EXPECT_NEAR(result.values.tilt.value(), 52, 2);
}

TEST(RefineTest, TheLightOnAPlainBallTellsNoTilt) {
  const PoseArt ball = ColorOnly(art::DrawTurntable(
      {art::Solid::Ball(18), art::Solid::Ball(2).At({0, 8, 15})}, kTilt, 8));
  EXPECT_EQ(Refined(ball).report.tilt_source, "default");
}

}  // namespace
}  // namespace eyebake
