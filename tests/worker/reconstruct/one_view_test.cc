#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <vector>

#include "tests/support/art/compare.h"
#include "tests/support/art/paints.h"
#include "tests/support/art/ray_caster.h"
#include "tests/support/art/units.h"
#include "tests/worker/bake_pose.h"
#include "tests/worker/small_units.h"
#include "worker/cameras/calibrate.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

using art::Solid;

constexpr Degrees kTilt(35);
constexpr Degrees kEye(5);
constexpr Degrees kCorner(45);

// The art's heading is 0, whichever way the figure is turned for it.
PoseArt Picture(const art::Figure& figure, Degrees turn = kCorner,
                Degrees tilt = kTilt) {
  Frame frame = art::Draw(figure, turn, tilt);
  frame.heading = Degrees(0);
  return ColorOnly({{frame}});
}

PoseRequest BuildingRequest(const PoseArt& pose,
                            std::optional<Degrees> tilt = kTilt) {
  return {
      {{.kind = UnitKind::kBuilding},
       Calibrate({&pose, 1}, {.tilt = tilt, .kind = UnitKind::kBuilding})
           .values},
      {.eye_headings = {Degrees(0), Degrees(60), Degrees(180), Degrees(300)}}};
}

BakedPose Bake(const PoseArt& pose) {
  return BakePose(pose, BuildingRequest(pose)).value();
}

art::Figure Hall() {
  return {Solid::Box({60, 40, 30})
              .Painted(art::Plated({.color = {0.7F, 0.6F, 0.5F}}, {12, 12, 8}))
              .At({0, 0, 15})};
}

TEST(BuildingTest, LooksRightFromEverySide) {
  for (const art::Figure& figure : {Hall(), art::Depot()}) {
    const BakedPose baked = Bake(Picture(figure));
    EXPECT_EQ(baked.facts.ground, 0);
    for (const Frame& eye : baked.eye) {
      EXPECT_GT(
          art::Compare(eye, art::Draw(figure, kCorner + eye.heading, kEye)).iou,
          0.85)
          << eye.heading.value();
    }
  }
}

TEST(BuildingTest, ItsMassingIsThatOfTheFigure) {
  const Massing hall = *Bake(Picture(Hall())).facts.massing;
  EXPECT_NEAR(hall.wall_height, 30, 4);
  EXPECT_NEAR(hall.footprint.x, 60, 4);
  EXPECT_NEAR(hall.footprint.y, 40, 4);
  EXPECT_EQ(hall.roof, Roof::kFlat);
  EXPECT_EQ(Bake(Picture(art::Depot())).facts.massing->roof, Roof::kGable);
}

TEST(BuildingTest, ItsLinesTellTheTiltAndTheAxes) {
  for (const auto& [tilt, turn] : {std::pair(30, 45), {42, 30}, {50, 55}}) {
    const Calibration found =
        BuildingRequest(Picture(art::Depot(), Degrees(turn), Degrees(tilt)),
                        std::nullopt)
            .calibration;
    EXPECT_NEAR(found.tilt.value(), tilt, 2);
    EXPECT_NEAR(found.site->axes.value(), turn, 2);
  }
}

TEST(BuildingTest, WithoutAPivotItsFootprintsMiddleIsFound) {
  PoseArt pose = Picture(art::Depot());
  const glm::vec2 slip(9, -24);
  pose.frames[0].pivot += slip;
  EXPECT_LT(glm::distance(PivotShift(BuildingRequest(pose).calibration), -slip),
            4);
  EXPECT_GT(
      art::Compare(Bake(pose).eye[0], art::Draw(art::Depot(), kCorner, kEye))
          .iou,
      0.8);
}

TEST(BuildingTest, AHiddenWallHasTheSeenOnesPaintAndCountsAsUnseen) {
  // The long walls are red, and the short ones blue.
  const art::Figure figure = {
      Solid::Box({60, 40, 30})
          .Painted([](glm::vec3, glm::vec3 normal) {
            return art::Material{
                .color = glm::abs(glm::vec3(normal.y, normal.z, normal.x)),
                .unlit = true};
          })
          .At({0, 0, 15})};
  const PoseArt pose = Picture(figure);
  const PoseModels models = Reconstruct(pose, BuildingRequest(pose))->pose;
  for (const int heading : {135, 225}) {
    const Drawing wall = *Draw(models, {.eye_headings = {Degrees(heading)}});
    const Frame& frame = wall.frames[0];
    const Rgba middle = frame.color(frame.pivot.x, frame.pivot.y - 15);
    EXPECT_GT(heading == 135 ? middle.r : middle.b, 220) << heading;
    EXPECT_GT(wall.unseen, 0.7);
  }
  EXPECT_LT(Draw(models, {.eye_headings = {Degrees(0)}})->unseen, 0.2);
}

TEST(BuildingTest, StatedNumbersShapeItAndItsOwnGuessChangesNothing) {
  const PoseArt pose = Picture(Hall());
  const BakedPose guessed = Bake(pose);
  PoseRequest request = BuildingRequest(pose);
  request.settings.wall_height = guessed.facts.massing->wall_height;
  request.settings.footprint = guessed.facts.massing->footprint;
  request.settings.roof = guessed.facts.massing->roof;
  EXPECT_EQ(BakePose(pose, request)->eye, guessed.eye);

  request.settings.wall_height = 18;
  const Volume low = BakePose(pose, request)->model.volume;
  EXPECT_LT(low.Sample({0, 0, 15}), 0);
  EXPECT_GT(low.Sample({0, 0, 22}), 0);
  request.settings.roof = Roof::kHip;
  EXPECT_LT(BakePose(pose, request)->model.volume.Sample({0, 0, 24}), 0);
}

TEST(BuildingTest, AFrameWithATurnedFanKeepsTheSharedWalls) {
  const auto with_fan = [](Degrees turn) {
    art::Figure figure = Hall();
    figure.push_back(Solid::Box({26, 4, 3})
                         .Painted(art::kSoot)
                         .Turned(art::kZ, turn)
                         .At({0, 0, 32}));
    return Picture(figure);
  };
  const PoseArt first = with_fan(Degrees(0));
  PoseRequest request = BuildingRequest(first);
  const Volume own = BakePose(first, request)->model.volume;
  request.shared = first.frames[0];
  EXPECT_EQ(BakePose(with_fan(Degrees(50)), request)->model.volume.Serialize(),
            own.Serialize());
}

TEST(BuildingTest, WithDepthItIsTrueInFrontAndWholeBehind) {
  Frame frame = art::Draw(art::Depot(), kCorner, kTilt);
  frame.heading = Degrees(0);
  const BakedPose baked = Bake({{frame}});
  EXPECT_GT(
      art::Compare(baked.eye[0], art::Draw(art::Depot(), kCorner, kEye)).iou,
      0.95);
  EXPECT_GT(art::Compare(baked.eye[1],
                         art::Draw(art::Depot(), kCorner + Degrees(60), kEye))
                .iou,
            0.88);
  EXPECT_LT(baked.model.volume.Sample({0, -15, 20}), 0);
}

TEST(BuildingTest, AnotherKindGetsABackButAlwaysShowsItsPicture) {
  const PoseArt pose = Picture(art::Depot());
  PoseRequest request = BuildingRequest(pose);
  request.settings.kind = UnitKind::kGround;
  const BakedPose baked = *BakePose(pose, request);
  EXPECT_LT(baked.model.volume.Sample({0, -15, 20}), 0);
  EXPECT_EQ(baked.eye[1].color, baked.eye[0].color);
}

TEST(CorpseTest, LiesOnTheGroundOfItsUnit) {
  constexpr float kGround = -20;
  const art::Figure corpse =
      art::Moved({Solid::Ellipsoid({8, 14, 4}).Painted(Patchwork),
                  Solid::Ball(4).At({0, 17, 0}),
                  Solid::Rod({3, -10, -1}, {9, -30, -2}, 2.5F),
                  Solid::Rod({-3, -10, -1}, {-6, -31, -2}, 2.5F),
                  Solid::Rod({6, 9, -1}, {20, 14, -2}, 2)},
                 {0, 0, kGround + 4});
  PoseRequest request{{.calibration = {.tilt = kTilt}, .ground = kGround},
                      {.eye_headings = {Degrees(0)}}};
  const BakedPose baked = *BakePose(Picture(corpse, Degrees(25)), request);
  EXPECT_EQ(baked.facts.ground, kGround);
  // As a cushion it would be as high as its picture, some 32 px.
  const Frame& eye = baked.eye[0];
  EXPECT_LT(CoveredBounds(eye.color).height, 22);
  EXPECT_NEAR(eye.color.height() - eye.pivot.y, -kGround, 5);
}

TEST(CorpseTest, AFigureThatStillStandsKeepsItsHeight) {
  const art::Figure figure = {Solid::Box({10, 8, 50}).Painted(Patchwork)};
  const PoseRequest request{{.calibration = {.tilt = kTilt}, .ground = -25},
                            {.eye_headings = {Degrees(0)}}};
  EXPECT_GT(art::Compare(BakePose(Picture(figure), request)->eye[0],
                         art::Draw(figure, kCorner, kEye))
                .iou,
            0.8);
}

}  // namespace
}  // namespace eyebake
