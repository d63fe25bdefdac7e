#include "worker/cameras/calibrate.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>
#include <utility>

#include "tests/support/art/units.h"
#include "tests/worker/small_units.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

using ::testing::AllOf;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr DepthCode kCode{.zero = 110, .per_pixel = 1.5F};

PoseArt CartArt(double tilt = 38, int directions = 8) {
  return art::DrawTurntable(Cart(), Degrees(tilt), directions, false,
                            {.depth_code = kCode});
}

PoseArt HouseArt() {
  return {{art::Draw(House(), Degrees(0), Degrees(33), {.depth_code = kCode})}};
}

CalibrationResult CalibrateOne(const PoseArt& pose,
                               const CameraHints& hints = {}) {
  return Calibrate({&pose, 1}, hints);
}

TiltReading Firm(double tilt) { return {Degrees(tilt), true}; }

TEST(CalibrateTest, FindsTheTiltFromOutlinesAlone) {
  for (const double tilt : {25.0, 38.5, 49.0, 60.0}) {
    const CalibrationResult result = CalibrateOne(ColorOnly(CartArt(tilt)));
    EXPECT_NEAR(result.values.tilt.value(), tilt, 0.5);
    EXPECT_EQ(result.values.axis_offset, 0);
    EXPECT_FALSE(result.values.depth_code);
    EXPECT_EQ(result.report.tilt_source, "outlines");
    EXPECT_THAT(result.report.warnings, IsEmpty());
  }
}

TEST(CalibrateTest, TheCurveAndTheCrossChecksAgree) {
  const CalibrationReport report = CalibrateOne(CartArt()).report;
  using Sample = CalibrationReport::Sample;
  EXPECT_NEAR(
      std::ranges::min(report.tilt_curve, {}, &Sample::residual).tilt.value(),
      38, 1);
  EXPECT_LT(report.residual.value(), 0.5);
  EXPECT_NEAR(report.hull_tilt.value().value(), 38, 3);
  EXPECT_NEAR(report.normals_tilt.value().value(), 38, 1);
}

TEST(CalibrateTest, FindsTheDepthCodeWithoutNormals) {
  PoseArt pose = CartArt();
  for (Frame& frame : pose.frames) frame.normal = {};
  const DepthCode code = CalibrateOne(pose).values.depth_code.value();
  EXPECT_NEAR(code.zero, kCode.zero, 0.5);
  EXPECT_NEAR(code.per_pixel, kCode.per_pixel, 0.015);
}

TEST(CalibrateTest, ReadsDepthThatRunsTheOtherWay) {
  const PoseArt pose = art::DrawTurntable(Cart(), Degrees(38), 8, false,
                                          {.depth_code = {128, -1}});
  EXPECT_NEAR(CalibrateOne(pose).values.depth_code.value().per_pixel, -1, 0.01);
}

TEST(CalibrateTest, ZerosAreNoDepthAndNoiseIsIgnoredWithANote) {
  PoseArt pose = CartArt();
  for (Frame& frame : pose.frames) std::ranges::fill(frame.depth.pixels(), 0);
  CalibrationResult result = CalibrateOne(pose);
  EXPECT_FALSE(result.values.depth_code);
  EXPECT_THAT(result.report.warnings, IsEmpty());

  std::mt19937 random(1);
  for (Frame& frame : pose.frames)
    std::ranges::generate(frame.depth.pixels(), std::ref(random));
  result = CalibrateOne(pose);
  EXPECT_FALSE(result.values.depth_code);
  EXPECT_NEAR(result.values.tilt.value(), 38, 0.5);
  EXPECT_THAT(result.report.warnings, IsEmpty());
  EXPECT_THAT(result.report.notes, ElementsAre(HasSubstr("is ignored")));
}

TEST(CalibrateTest, TheAxisWinsOverAStatedPivot) {
  PoseArt pose = CartArt();
  for (Frame& frame : pose.frames) frame.pivot.x -= 4;
  EXPECT_THAT(CalibrateOne(pose).report.notes, IsEmpty());
  const CalibrationResult result = CalibrateOne(pose, {.pivot_stated = true});
  EXPECT_EQ(result.values.axis_offset, 4);
  EXPECT_THAT(result.report.notes, ElementsAre(AllOf(HasSubstr("4 px right"),
                                                     HasSubstr("`pivot`"))));
}

TEST(CalibrateTest, HintsAreKeptExactlyEvenIfWrong) {
  const CalibrationResult result =
      CalibrateOne(CartArt(), {.tilt = Degrees(45.1),
                               .axis_offset = 0.1F,
                               .depth_code = DepthCode{100.1F, 1.234F}});
  EXPECT_EQ(result.values.tilt, Degrees(45.1));
  EXPECT_EQ(result.values.axis_offset, 0.1F);
  EXPECT_EQ(result.values.depth_code, (DepthCode{100.1F, 1.234F}));
  EXPECT_EQ(result.report.tilt_source, "roster");
  EXPECT_THAT(result.report.warnings, Contains(HasSubstr("remove `tilt`")));
}

TEST(CalibrateTest, SkipsPosesThatAreEmptyOrNoTurntables) {
  PoseArt growing;
  for (int i = 0; i < 8; ++i) {
    growing.frames.push_back(
        art::Draw({art::Solid::Ball(8.0F + 3.0F * (i * 5 % 8))},
                  Degrees(45 * i), Degrees(38)));
  }
  const PoseArt poses[] = {{}, HouseArt(), growing, CartArt()};
  const CalibrationResult result = Calibrate(poses, {});
  EXPECT_EQ(result.values.tilt, Degrees(38));
  EXPECT_NEAR(result.values.depth_code.value().zero, kCode.zero, 0.5);
  EXPECT_THAT(result.report.warnings, IsEmpty());
}

TEST(CalibrateTest, SmallEditsMoveNothing) {
  PoseArt poses[] = {CartArt(38, 16), CartArt(38, 16)};
  const Calibration before = Calibrate(poses, {}).values;
  poses[1] = CartArt(41);
  for (Rgba& pixel : poses[0].frames[2].color.pixels())
    std::swap(pixel.r, pixel.b);
  Image<Rgba>& nicked = poses[0].frames[5].color;
  std::fill_n(std::ranges::find(nicked.pixels(), 255, &Rgba::a), 4, Rgba{});
  const Calibration after = Calibrate(poses, {}).values;
  EXPECT_EQ(after.tilt, before.tilt);
  EXPECT_EQ(after.axis_offset, before.axis_offset);
  EXPECT_EQ(after.depth_code, before.depth_code);
}

TEST(CalibrateTest, NamesTurnWhenDirectionsRunBackwards) {
  PoseArt pose = ColorOnly(CartArt());
  for (Frame& frame : pose.frames) frame.heading = Wrapped(-frame.heading);
  const CalibrationResult result = CalibrateOne(pose);
  EXPECT_NEAR(result.values.tilt.value(), 38, 0.5);
  EXPECT_THAT(result.report.warnings, ElementsAre(HasSubstr("`turn`")));
}

TEST(CalibrateTest, UsesUnevenHeadings) {
  constexpr double kDrawn[] = {0, 45, 120, 180, 255, 300};
  PoseArt pose;
  for (const double drawn : kDrawn) {
    Frame frame = art::Draw(Cart(), Degrees(drawn), Degrees(38));
    frame.heading = Degrees(60.0 * pose.frames.size());
    pose.frames.push_back(frame);
  }
  const CalibrationResult result = CalibrateOne(ColorOnly(pose));
  EXPECT_NEAR(result.values.tilt.value(), 38, 1);
  ASSERT_EQ(result.report.headings.size(), 6);
  for (size_t i = 0; i < 6; ++i) {
    EXPECT_LE(Apart(result.report.headings[i], Degrees(kDrawn[i])), 1);
    EXPECT_EQ(PlaceOutline(pose.frames[i], result.values).camera.heading,
              result.report.headings[i]);
  }
  EXPECT_THAT(result.report.warnings, IsEmpty());
  EXPECT_THAT(result.report.notes, ElementsAre(HasSubstr("`headings = [")));
}

TEST(CalibrateTest, UnevenHeadingsDoNotPassForAnotherTilt) {
  PoseArt pose;
  for (const double drawn : {45, 90, 135}) {
    pose.frames.push_back(art::Draw(art::Tank(), Degrees(drawn), Degrees(40)));
    pose.frames.back().heading = Degrees(60.0 * pose.frames.size() - 30);
  }
  for (const int east : {2, 1, 0}) {
    pose.frames.push_back(Mirrored(pose.frames[east]));
  }
  const CalibrationResult result = CalibrateOne(ColorOnly(pose));
  EXPECT_NEAR(result.values.tilt.value(), 40, 2);
  EXPECT_THAT(result.report.warnings, IsEmpty());
  EXPECT_THAT(result.report.notes, ElementsAre(HasSubstr("unevenly")));
}

TEST(CalibrateTest, OneDirectionOutOfOrderDoesNotSpoilTheFit) {
  PoseArt pose = CartArt();
  pose.frames[3] = art::Draw(Cart(), Degrees(20), Degrees(38));
  pose.frames[3].heading = Degrees(135);
  const CalibrationResult result = CalibrateOne(pose);
  EXPECT_EQ(result.values.tilt, Degrees(38));
  EXPECT_THAT(result.report.warnings, IsEmpty());
}

TEST(CalibrateTest, NoCameraFitsArtWhoseSizeChangesAsItTurns) {
  PoseArt pose;
  for (int i = 0; i < 8; ++i) {
    const float scale = 1 + 0.2F * static_cast<float>(Cos(Degrees(45 * i)));
    pose.frames.push_back(
        art::Draw({art::Solid::Box(glm::vec3(50, 80, 30) * scale)},
                  Degrees(45 * i), Degrees(38)));
  }
  const CalibrationReport report = CalibrateOne(ColorOnly(pose)).report;
  EXPECT_EQ(report.tilt_source, "default");
  EXPECT_THAT(report.warnings, Contains(AllOf(HasSubstr("no camera fits"),
                                              HasSubstr("perspective"))));
}

TEST(CalibrateTest,
     OneViewTakesItsTiltFromTurretThenNormalsThenLinesThenDefault) {
  const PoseArt house = HouseArt();
  CalibrationResult result = Calibrate({&house, 1}, {}, {.turret = Firm(34)});
  EXPECT_EQ(result.values.tilt, Degrees(34));
  EXPECT_EQ(result.report.tilt_source, "turret");

  result = CalibrateOne(house);
  EXPECT_NEAR(result.values.tilt.value(), 33, 0.5);
  EXPECT_EQ(result.report.tilt_source, "normals");
  EXPECT_THAT(result.report.warnings, IsEmpty());

  result = CalibrateOne(ColorOnly(house));
  EXPECT_NEAR(result.values.tilt.value(), 33, 2);
  EXPECT_EQ(result.report.tilt_source, "lines");

  result = CalibrateOne(ColorOnly(
      {{art::Draw({art::Solid::Ball(20)}, Degrees(0), Degrees(33))}}));
  EXPECT_EQ(result.report.tilt_source, "default");
  EXPECT_THAT(result.report.warnings, ElementsAre(HasSubstr("set `tilt`")));
}

TEST(CalibrateTest, TheOtherUnitsTellTheTiltBeforeTheDefault) {
  const PoseArt house = ColorOnly(HouseArt());
  OtherTilts others{.units = {Firm(31), {}, Firm(60), {Degrees(12)}, Firm(32)}};
  CalibrationResult result = Calibrate({&house, 1}, {}, others);
  EXPECT_EQ(result.values.tilt, Degrees(32));
  EXPECT_EQ(result.report.tilt_source, "other_units");
  EXPECT_THAT(result.report.warnings, IsEmpty());
  EXPECT_FALSE(result.own.tilt);

  others.hull = Firm(35);
  result = Calibrate({&house, 1}, {}, others);
  EXPECT_EQ(result.values.tilt, Degrees(35));
  EXPECT_EQ(result.report.tilt_source, "hull");
}

TEST(CalibrateTest, ATurretFollowsItsHullUnlessItsOutlinesRuleThatOut) {
  const PoseArt turret = ColorOnly(CartArt(38));
  CalibrationResult result = Calibrate({&turret, 1}, {}, {.hull = Firm(39)});
  EXPECT_EQ(result.values.tilt, Degrees(39));
  EXPECT_THAT(result.report.warnings, IsEmpty());

  result = Calibrate({&turret, 1}, {}, {.hull = Firm(60)});
  EXPECT_EQ(result.values.tilt, Calibrate({&turret, 1}, {}).values.tilt);
  EXPECT_THAT(result.report.warnings, ElementsAre(HasSubstr("hull's 60")));
}

TEST(CalibrateTest, ADepthCodeInSixteenBitLevelsIsReadSoAndNamed) {
  const DepthCode wide{kCode.zero * 257, kCode.per_pixel * 257};
  for (const PoseArt& pose : {CartArt(), HouseArt()}) {
    const CalibrationResult result = CalibrateOne(pose, {.depth_code = wide});
    EXPECT_EQ(result.values.depth_code, kCode);
    EXPECT_THAT(result.report.warnings,
                ElementsAre(AllOf(HasSubstr("`depth_zero = 110`"),
                                  HasSubstr("`depth_per_pixel = 1.5`"))));
  }
}

TEST(CalibrateTest, ADepthCodeThatContradictsTheArtGetsTheRightOne) {
  EXPECT_THAT(CalibrateOne(CartArt(), {.depth_code = kCode}).report.warnings,
              IsEmpty());
  for (const DepthCode wrong : {DepthCode{110, 6}, {140, 1.5F}, {110, -1.5F}}) {
    EXPECT_THAT(CalibrateOne(CartArt(), {.depth_code = wrong}).report.warnings,
                ElementsAre(::testing::ContainsRegex(
                    "fits `depth_zero = 1(09|10)[.0-9]*` and "
                    "`depth_per_pixel = 1.(49|5)")));
  }
}

TEST(CalibrateTest, TheNormalsOfABallTellNoTilt) {
  const PoseArt ball{
      {art::Draw({art::Solid::Ball(30)}, Degrees(0), Degrees(33))}};
  EXPECT_FALSE(CalibrateOne(ball).report.normals_tilt);
}

TEST(CalibrateTest, TheNormalsOfABallTellItsDepthScale) {
  const PoseArt ball = {{art::Draw({art::Solid::Ball(25)}, Degrees(0),
                                   Degrees(40), {.depth_code = kCode})}};
  const CalibrationResult result = CalibrateOne(ball, {.tilt = Degrees(40)});
  EXPECT_NEAR(result.values.depth_code.value().per_pixel, kCode.per_pixel,
              0.05);
  EXPECT_THAT(result.report.warnings, IsEmpty());
}

TEST(CalibrateTest, OneViewStandsOnTheGroundAtItsPivot) {
  const DepthCode code = CalibrateOne(HouseArt()).values.depth_code.value();
  EXPECT_NEAR(code.per_pixel, kCode.per_pixel, 0.04);
  EXPECT_NEAR(code.zero, kCode.zero, 1.5);
}

TEST(CalibrateTest, NoArtGetsTheDefault) {
  EXPECT_EQ(Calibrate({}, {}).report.tilt_source, "default");
}

}  // namespace
}  // namespace eyebake
