// Carved shapes and their eye frames, against brute force and the ray caster.

#include <hwy/highway.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <random>

#include "common/files.h"
#include "common/png.h"
#include "tests/support/art/compare.h"
#include "tests/support/art/units.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/small_units.h"
#include "worker/cameras/calibrate.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/carve.h"
#include "worker/reconstruct/shape/carve_table.h"
#include "worker/shading/view_blender.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

using art::Figure;
using art::Solid;

constexpr Degrees kTilt{40};
constexpr Degrees kEyeTilt{5};
constexpr Degrees kEast{90};

template <typename Visitor>
void ForEachVoxel(const Volume& volume, Visitor visit) {
  const glm::ivec3 low = volume.low() - 2;
  const glm::ivec3 high = volume.high() + 2;
  for (int x = low.x; x < high.x; ++x) {
    for (int y = low.y; y < high.y; ++y) {
      for (int z = low.z; z < high.z; ++z) {
        visit((glm::vec3(x, y, z) + 0.5F) * volume.voxel(),
              volume.Distance({x, y, z}));
      }
    }
  }
}

// The write-up's carve: a point goes if the pixel that it falls on, in any
// view, is background or shows a surface behind it.
bool SurvivesPlainCarve(std::span<const View> views, glm::vec3 point) {
  return std::ranges::all_of(views, [&](const View& view) {
    const glm::vec3 seen = view.camera.FrameFromUnit(point);
    const glm::ivec2 at = glm::floor(glm::vec2(seen) + view.frame.pivot);
    return view.frame.color.Contains(at.x, at.y) &&
           IsSolid(view.frame.color(at.x, at.y)) &&
           (view.depth.empty() || !(seen.z < view.depth(at.x, at.y) - 1));
  });
}

// The tuned carve's own rule, a point at a time: the distance is the largest
// that any view gives, but the second largest overrules it by a little.
float OutvotedDistance(std::span<const ViewField> fields, glm::vec3 point) {
  std::vector<float> distances;
  for (const ViewField& field : fields) {
    distances.push_back(field.OutlineClearance(point));
  }
  std::ranges::sort(distances, std::greater());
  return std::max(distances[1], distances[0] - kOutlineOutvoted);
}

std::vector<View> ViewsOf(const PoseArt& pose, Degrees tilt) {
  std::vector<View> views;
  for (const Frame& frame : pose.frames) {
    views.push_back(
        PlaceView(frame, {.tilt = tilt, .depth_code = DepthCode()}));
  }
  return views;
}

TEST(CarveTest, AgreesWithThePlainCarveButForAPixelAtTheSurface) {
  struct Case {
    Degrees tilt;
    int directions;
    bool depth;
    float voxel;
  };
  for (const auto [tilt, directions, depth, voxel] :
       {Case{Degrees(40), 12, true, 1}, Case{Degrees(25), 7, false, 1},
        Case{Degrees(55), 5, true, 1.5F}}) {
    SCOPED_TRACE(directions);
    const PoseArt pose = art::DrawTurntable(Cart(), tilt, directions);
    const std::vector<View> views =
        ViewsOf(depth ? pose : WithoutDepth(pose), tilt);
    ASSERT_OK_AND_ASSIGN(
        const Volume volume,
        Carve(BuildViewFields(views, voxel), {.voxel = voxel}));
    double solid = 0;
    double lost = 0;
    double far_off = 0;
    ForEachVoxel(volume, [&](glm::vec3 centre, float distance) {
      const bool plain = SurvivesPlainCarve(views, centre);
      solid += plain;
      lost += plain && distance >= 0;
      far_off +=
          plain != (distance < 0) && std::abs(distance) * volume.voxel() > 1.5F;
    });
    // Outvoting keeps a thin rind that the plain carve takes.
    EXPECT_LT(lost / solid, 0.03);
    EXPECT_LT(far_off / solid, 0.001);
  }
}

TEST(CarveTest, ItsTablesAndLanesGiveTheDistancesOfItsRule) {
  const std::vector<ViewField> fields = BuildViewFields(
      ViewsOf(WithoutDepth(art::DrawTurntable(Cart(), kTilt, 7)), kTilt), 1);
  ASSERT_OK_AND_ASSIGN(const Volume volume, Carve(fields, {}));
  std::vector<float> errors;
  ForEachVoxel(volume, [&](glm::vec3 centre, float distance) {
    const float exact = OutvotedDistance(fields, centre);
    if (std::abs(exact) < 1 || std::abs(distance) < 1) {
      errors.push_back(std::abs(distance - exact));
    }
  });
  EXPECT_LT(Quantile(errors, 0.5), 0.03);
  EXPECT_LT(Quantile(errors, 1), 0.25);
}

// A ball's outline through a pinhole that is `distance` from the origin.
View PinholeView(Degrees heading, float distance, glm::vec3 centre,
                 float radius) {
  const Camera axes(heading, kTilt);
  const glm::vec3 eye = axes.UnitDirection({0, 0, -distance});
  Frame frame{.heading = heading, .pivot = {40, 40}, .color = {80, 80}};
  for (int y = 0; y < 80; ++y) {
    for (int x = 0; x < 80; ++x) {
      const glm::vec3 ray = glm::normalize(axes.UnitDirection(
          glm::vec3(glm::vec2(x, y) + 0.5F - frame.pivot, distance)));
      if (glm::length(glm::cross(centre - eye, ray)) < radius)
        frame.color(x, y) = {90, 90, 90, 255};
    }
  }
  return {Camera(heading, kTilt, 1, 1 / distance), frame};
}

TEST(CarveTest, FindsABallFromPerspectiveViews) {
  const glm::vec3 centre(14, 0, 6);
  std::vector<View> views;
  views.reserve(16);
  for (int i = 0; i < 16; ++i)
    views.push_back(PinholeView(Degrees(22.5 * i), 60, centre, 10));
  ASSERT_OK_AND_ASSIGN(const Volume volume,
                       Carve(BuildViewFields(views, 1), {}));
  for (int i = 0; i < 12; ++i) {
    const glm::vec3 outward(Cos(Degrees(30 * i)), Sin(Degrees(30 * i)), 0);
    EXPECT_LT(volume.Sample(centre + outward * 9.0F), 0) << i;
    EXPECT_GT(volume.Sample(centre + outward * 11.5F), 0) << i;
  }
}

class TurntableTest : public ::testing::Test {
 protected:
  BakedPose Bake(const PoseArt& pose) const {
    return BakePose(pose, request_).value();
  }
  BakedPose Bake(const Figure& figure) const {
    return Bake(art::DrawTurntable(figure, kTilt, 16));
  }

  static art::Likeness Likeness(const BakedPose& result, const Figure& figure) {
    const Frame& frame = result.eye.at(0);
    return art::Compare(frame, art::Draw(figure, frame.heading, kEyeTilt));
  }
  static float DistanceAt(const BakedPose& result, glm::vec3 point) {
    return result.model.volume.Sample(point);
  }
  // Of the eye frame's pixel at `offset` from its pivot.
  static int Alpha(const BakedPose& result, glm::ivec2 offset) {
    const Frame& frame = result.eye.at(0);
    const glm::ivec2 at = glm::ivec2(frame.pivot) + offset;
    return frame.color.Contains(at.x, at.y) ? frame.color(at.x, at.y).a : 0;
  }

  PoseRequest request_ = RequestFor(kTilt, {kEast});
};

TEST_F(TurntableTest, GivesTheSameBytesOnEveryVectorUnitAndThreadCount) {
  const tbb::global_control allowed(
      tbb::global_control::max_allowed_parallelism, 8);
  const PoseArt cart = art::DrawTurntable(Cart(), kTilt, 12);
  request_.draw.eye_headings = {Degrees(0), Degrees(77)};
  for (const PoseArt& pose : {cart, ColorOnly(cart)}) {
    const auto bake = [&] {
      const BakedPose result = Bake(pose);
      std::vector<float> distances;
      ForEachVoxel(result.model.volume, [&](glm::vec3, float distance) {
        distances.push_back(distance);
      });
      return std::pair(result.eye, distances);
    };
    const auto expected = tbb::task_arena(1).execute(bake);
    int threads = 1;
    for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(tbb::task_arena(++threads).execute(bake) == expected)
          << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST_F(TurntableTest, DrawsHeadingsAndTiltsThatTheArtNeverHad) {
  const PoseArt cart = art::DrawTurntable(Cart(), kTilt, 16);
  request_.draw.eye_headings = {Degrees(101)};
  for (const auto& [tilt, voxel] :
       {std::pair(5, 1.0F), {20, 0.5F}, {60, 2.0F}}) {
    request_.draw.eye_tilt = Degrees(tilt);
    request_.settings.voxel = voxel;
    const art::Likeness likeness = art::Compare(
        Bake(cart).eye.at(0), art::Draw(Cart(), Degrees(101), Degrees(tilt)));
    EXPECT_GT(likeness.iou, 0.94) << tilt;
    EXPECT_GT(likeness.psnr, 20) << tilt;
  }
}

TEST_F(TurntableTest, EyeScaleDrawsLargerAndKeepsTheEdgeSharp) {
  const glm::vec3 size(30, 30, 20);
  const PoseArt box = art::DrawTurntable({Solid::Box(size)}, kTilt, 16);
  for (const float scale : {2.0F, 5.0F}) {
    SCOPED_TRACE(scale);
    request_.draw.eye_scale = scale;
    const BakedPose result = Bake(box);
    EXPECT_GT(Likeness(result, {Solid::Box(size * scale)}).iou, 0.95);
    double width = 0;
    int partly_covered = 0;
    for (int x = -200; x < 200; ++x) {
      const int alpha = Alpha(result, {x, 0});
      width += alpha / 255.0;
      partly_covered += alpha > 0 && alpha < 255;
    }
    EXPECT_NEAR(width / scale, size.y, 1.5);
    // Each of the two edges may straddle two pixels.
    EXPECT_LE(partly_covered, 4);
  }
}

TEST_F(TurntableTest, KeepsABladeAndAWireThinnerThanAVoxel) {
  const BakedPose result = Bake(
      Figure{Solid::Box({16, 16, 16}), Solid::Box({0.3F, 30, 8}).At({0, 22, 0}),
             Solid::Rod({0, -4.5F, 0}, {0, -4.5F, 36}, 0.4F)});
  for (int x = 10; x < 35; ++x) EXPECT_EQ(Alpha(result, {x, 0}), 255) << x;
  for (int y = -33; y < -10; ++y) {
    EXPECT_GT(Alpha(result, {-6, y}) + Alpha(result, {-5, y}) +
                  Alpha(result, {-4, y}),
              100)
        << y;
  }
}

TEST_F(TurntableTest, ABoxStandsOnItsBaseAndKeepLeavesTheCone) {
  const PoseArt house = art::DrawTurntable(House(), kTilt, 16);
  const BakedPose cut = Bake(house);
  EXPECT_NEAR(cut.facts.ground.value(), 0, 1);
  EXPECT_GT(Likeness(cut, House()).iou, 0.96);

  request_.settings.underside = Underside::kKeep;
  EXPECT_NEAR(Bake(house).facts.ground.value(), -15 * Sin(kTilt) / Cos(kTilt),
              1.5);
}

TEST_F(TurntableTest, AFlyersBellyIsRound) {
  const Figure ball = {Solid::Ball(20).Painted(Patchwork)};
  request_.settings.kind = UnitKind::kFlyer;
  const BakedPose result = Bake(ball);
  // The art shows nothing below -15, and the cone ends at -26.
  EXPECT_NEAR(result.facts.ground.value(), -20, 3);
  EXPECT_GT(Likeness(result, ball).iou, 0.94);
}

TEST_F(TurntableTest, TheSpaceUnderATableStaysOpen) {
  Figure table = {Solid::Box({30, 50, 4}).At({0, 0, 20})};
  for (const float y : {-22, 22})
    art::AddPair(Solid::Box({5, 5, 20}).At({12, y, 10}), table);
  // The top hides a wedge from its underside at 18 down to 5. Most of it goes.
  const BakedPose result = Bake(table);
  for (int y = -11; y < 0; ++y) EXPECT_EQ(Alpha(result, {0, y}), 0) << y;
  EXPECT_EQ(Alpha(result, {0, -20}), 255);
}

TEST_F(TurntableTest, LikeSidesAreNotTakenForCopies) {
  const Figure box = {Solid::Box({30, 30, 20})};
  const BakedPose result = Bake(box);
  EXPECT_EQ(result.facts.views, 16);
  EXPECT_GT(Likeness(result, box).iou, 0.96);
}

TEST_F(TurntableTest, SymmetryMendsTheUnseenSideOnlyWhereItHolds) {
  request_.settings.mirror = true;
  Figure sledge = {Solid::Box({40, 40, 8}).At({0, 0, 12})};
  art::AddPair(Solid::Box({8, 30, 12}).At({16, 0, 4}), sledge);
  const BakedPose even = Bake(art::DrawTurntable(sledge, kTilt, 9, true));
  EXPECT_GT(even.facts.symmetry, 0.98);
  for (const float x : {-16, 16}) {
    EXPECT_LT(DistanceAt(even, {x, 0, 1}), 0) << x;
    EXPECT_GT(DistanceAt(even, {x * 1.4F, 0, 4}), 0) << x;
  }

  const BakedPose uneven = Bake(art::DrawTurntable(Cart(), kTilt, 9, true));
  EXPECT_LT(uneven.facts.symmetry, 0.9);
  EXPECT_LT(DistanceAt(uneven, {12, 18, 14}), 0);
  EXPECT_GT(DistanceAt(uneven, {-12, 18, 14}), 0);
}

TEST_F(TurntableTest, ABarrelThatTheCellCutsOffKeepsItsLength) {
  const Figure gun = {Solid::Box({20, 20, 14}),
                      Solid::Rod({0, 0, 0}, {0, 44, 0}, 3)};
  const BakedPose result =
      Bake(art::DrawTurntable(gun, kTilt, 16, false, {.size = {72, 80}}));
  EXPECT_EQ(Alpha(result, {42, 0}), 255);
  EXPECT_EQ(Alpha(result, {46, 0}), 0);
}

TEST_F(TurntableTest, FlatPaintStaysFlatAndSolidEvenIfBlack) {
  for (const uint8_t level : {0, 128, 255}) {
    const Figure box = {
        Solid::Box({30, 30, 20})
            .Painted({.color = glm::vec3(level / 255.0F), .unlit = true})};
    const BakedPose result = Bake(box);
    EXPECT_GT(Likeness(result, box).iou, 0.95);
    const Frame& frame = result.eye.at(0);
    const Frame truth = art::Draw(box, kEast, kEyeTilt);
    const uint8_t drawn = truth.color(truth.pivot.x, truth.pivot.y).g;
    const Paint base =
        ViewBlender(result.model).PaintAt({0, 0, -10}, {0, 0, -1});
    EXPECT_NEAR(base.color.g, drawn, 2);
    ForEachPixel(frame.color, [&](int x, int y) {
      if (frame.color(x, y).a == 0) return;
      EXPECT_NEAR(frame.color(x, y).g, drawn, 2) << x << ", " << y;
    });
  }
}

TEST_F(TurntableTest, NoisyDepthCarvesNoHoles) {
  PoseArt house = art::DrawTurntable(House(), kTilt, 16);
  std::mt19937 random(1);
  for (Frame& frame : house.frames) {
    ForEachPixel(frame.depth, [&](int x, int y) {
      if (frame.depth(x, y) == 0) return;
      const int levels =
          random() % 100 == 0 ? -40 : static_cast<int>(random() % 3) - 1;
      frame.depth(x, y) += 257 * levels;
    });
  }
  const BakedPose result = Bake(house);
  EXPECT_GT(Likeness(result, House()).iou, 0.95);
  int holes = 0;
  const Solid walls = House().front();
  // A dent in the unseen base is no hole, so one counts only above solid.
  bool above_solid = false;
  ForEachVoxel(result.model.volume, [&](glm::vec3 centre, float distance) {
    above_solid = centre.z > 0 && (above_solid || distance < 0);
    holes += above_solid && distance > 0 && walls.Distance(centre) < -2;
  });
  EXPECT_EQ(holes, 0);
}

TEST_F(TurntableTest, AWalkCycleNeitherShakesNorFlickers) {
  const auto centre = [](const Frame& frame) {
    glm::vec3 sum(0);
    ForEachPixel(frame.color, [&](int x, int y) {
      sum += glm::vec3(FromPivot(x, y, frame.pivot), 1) *
             static_cast<float>(frame.color(x, y).a);
    });
    return glm::vec2(sum) / sum.z;
  };
  std::vector<glm::vec2> drifts;
  std::vector<double> psnrs;
  for (const double phase : {0.0, 0.17, 0.33}) {
    const Figure walker = art::Walker(phase);
    const Frame truth = art::Draw(walker, kEast, kEyeTilt);
    const Frame baked = Bake(art::DrawTurntable(walker, kTilt, 8)).eye.at(0);
    EXPECT_GT(art::Compare(baked, truth).iou, 0.9) << phase;
    drifts.push_back(centre(baked) - centre(truth));
    psnrs.push_back(art::Compare(baked, truth).psnr);
    EXPECT_LT(glm::distance(drifts.back(), drifts.front()), 0.5) << phase;
    EXPECT_NEAR(psnrs.back(), psnrs.front(), 1.5) << phase;
  }
}

TEST_F(TurntableTest, EveryFourthDirectionOfARealShipPredictsTheOthers) {
  const std::filesystem::path path =
      SamplePath("samples/wild/naev-admonisher/admonisher.png");
  if (path.empty()) GTEST_SKIP();
  ASSERT_OK_AND_ASSIGN(const std::string bytes, ReadFile(path));
  ASSERT_OK_AND_ASSIGN(const Image<Rgba> sheet, DecodePng(bytes));
  constexpr int kCell = 68;
  PoseArt given;
  std::vector<Frame> held_out;
  request_.settings.kind = UnitKind::kFlyer;
  request_.draw.eye_headings.clear();
  for (int i = 0; i < 64; ++i) {
    const Frame frame{
        .heading = Wrapped(kEast - Degrees(5.625 * i)),
        .pivot = glm::vec2(kCell) / 2.0F,
        .color = sheet.Crop({i % 8 * kCell, i / 8 * kCell, kCell, kCell})};
    (i % 4 == 0 ? given.frames : held_out).push_back(frame);
    if (i % 4 != 0) request_.draw.eye_headings.push_back(frame.heading);
  }
  request_.calibration =
      Calibrate({&given, 1}, {.kind = UnitKind::kFlyer}).values;
  request_.draw.eye_tilt = request_.calibration.tilt;

  const std::vector<Frame> redrawn = Bake(given).eye;
  double iou = 0;
  for (size_t i = 0; i < held_out.size(); ++i) {
    iou += art::Compare(redrawn.at(i), held_out[i]).iou / held_out.size();
  }
  RecordProperty("iou", std::to_string(iou));
  EXPECT_GE(iou, 0.93);
}

}  // namespace
}  // namespace eyebake
