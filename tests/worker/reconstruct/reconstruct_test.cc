#include "worker/reconstruct/reconstruct.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <random>

#include "common/wire/bundle.h"
#include "tests/support/art/compare.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/small_units.h"
#include "worker/cameras/calibrate.h"

namespace eyebake {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Degrees kTilt{40};
constexpr Degrees kHeading{60};

class BakePoseTest : public ::testing::Test {
 protected:
  BakedPose Bake(const PoseArt& pose) const {
    return BakePose(pose, request_).value();
  }

  static double Iou(const BakedPose& baked) {
    return art::Compare(baked.eye.at(0),
                        art::Draw(Cart(), kHeading, Degrees(5)))
        .iou;
  }

  PoseArt cart_ = art::DrawTurntable(Cart(), kTilt, 12);
  PoseRequest request_ = RequestFor(kTilt, {kHeading});
};

TEST_F(BakePoseTest, CarvesATurntableWithOrWithoutDepth) {
  BakedPose baked = Bake(cart_);
  EXPECT_EQ(baked.facts.method, Method::kCarve);
  EXPECT_EQ(baked.facts.views, 12);
  EXPECT_THAT(baked.facts.warnings, IsEmpty());
  EXPECT_GT(Iou(baked), 0.9);

  baked = Bake(ColorOnly(cart_));
  EXPECT_EQ(baked.facts.method, Method::kHull);
  EXPECT_GT(Iou(baked), 0.88);
}

TEST_F(BakePoseTest, MethodOverridesTheChoice) {
  for (const Method method : {Method::kHull, Method::kRelief}) {
    request_.settings.method = method;
    const BakedPose baked = Bake(cart_);
    EXPECT_EQ(baked.facts.method, method);
    EXPECT_GT(Iou(baked), 0.85);
  }
}

TEST_F(BakePoseTest, OneRepeatedFrameIsARelief) {
  for (Frame& frame : cart_.frames) {
    const Degrees heading = frame.heading;
    frame = cart_.frames[0];
    frame.heading = heading;
  }
  const PoseFacts facts = Bake(cart_).facts;
  EXPECT_EQ(facts.method, Method::kRelief);
  EXPECT_EQ(facts.views, 1);
  EXPECT_THAT(facts.warnings, IsEmpty());
  EXPECT_THAT(Bake(ColorOnly(cart_)).facts.warnings,
              ElementsAre(HasSubstr("rounded")));

  request_.settings.method = Method::kCarve;
  EXPECT_THAT(Bake(cart_).facts.warnings,
              ElementsAre(HasSubstr("`method` is ignored")));
}

TEST_F(BakePoseTest, LeavesOutAStrayDirectionAndAnEmptyOne) {
  cart_.frames[1] = {.heading = cart_.frames[1].heading};
  cart_.frames[3] = art::Draw(Cart(), Degrees(10), kTilt);
  cart_.frames[3].heading = Degrees(90);
  const BakedPose baked = Bake(cart_);
  EXPECT_EQ(baked.facts.views, 10);
  EXPECT_THAT(baked.facts.warnings,
              ElementsAre(HasSubstr("direction 3 (heading 90)")));
  EXPECT_GT(Iou(baked), 0.9);
}

TEST_F(BakePoseTest, FitIsTheOverlapOfTheArtAndTheModelFromTheSameCameras) {
  request_.draw.eye_tilt = kTilt;
  request_.draw.eye_headings.clear();
  for (const Frame& frame : cart_.frames) {
    request_.draw.eye_headings.push_back(frame.heading);
  }
  for (const float voxel : {1.0F, 6.0F}) {
    request_.settings.voxel = voxel;
    const BakedPose baked = Bake(cart_);
    double sum = 0;
    for (size_t i = 0; i < baked.eye.size(); ++i) {
      sum += art::Compare(baked.eye[i], cart_.frames[i]).iou;
    }
    EXPECT_NEAR(baked.facts.fit, sum / 12, 0.025) << "voxel " << voxel;
  }
}

TEST_F(BakePoseTest, APoseFromAnotherTiltIsBakedAtItsOwn) {
  const PoseArt steep = art::DrawTurntable(Cart(), Degrees(62), 12);
  BakedPose baked = Bake(steep);
  EXPECT_GT(Iou(baked), 0.85);
  EXPECT_THAT(baked.facts.notes, Contains(HasSubstr("tilt of 62")));
  EXPECT_THAT(baked.facts.warnings, IsEmpty());

  request_.calibration.tilt_stated = true;
  baked = Bake(steep);
  EXPECT_THAT(baked.facts.warnings,
              Contains(HasSubstr("`tilt`: the outlines show 62")));
}

TEST_F(BakePoseTest, AModelThatMissesMuchOfTheArtIsWarnedOf) {
  request_.settings.voxel = 12;
  const PoseFacts facts = Bake(cart_).facts;
  EXPECT_LT(facts.fit, 0.9);
  EXPECT_THAT(facts.warnings, Contains(HasSubstr("`voxel`")));
}

TEST_F(BakePoseTest, AnEmptyModelOfArtThatIsNotEmptyIsAFailure) {
  for (Frame& frame : cart_.frames) frame.pivot.x += 200;
  request_.settings.method = Method::kHull;
  EXPECT_THAT(BakePose(cart_, request_), FailsWith("would be empty"));
}

TEST_F(BakePoseTest, ASeatNeverCutsAwayWhatTheArtShows) {
  const double whole = Iou(Bake(cart_));
  for (const float seat : {10.0F, 100.0F}) {
    request_.seat = seat;
    const BakedPose baked = Bake(cart_);
    EXPECT_EQ(Iou(baked), whole);
    EXPECT_THAT(baked.facts.notes, ElementsAre(HasSubstr("hull's roof")));
  }
}

TEST_F(BakePoseTest, AnEmptyPoseGivesEmptyFrames) {
  ASSERT_OK_AND_ASSIGN(const BakedPose result,
                       BakePose({{Frame{.color = {8, 8}}}}, request_));
  EXPECT_TRUE(result.eye.at(0).color.empty());
  EXPECT_FALSE(result.facts.ground);
  EXPECT_TRUE(result.model.volume.empty());
}

TEST_F(BakePoseTest, GivesTheSameBytesOnAnyNumberOfThreads) {
  const tbb::global_control allowed(
      tbb::global_control::max_allowed_parallelism, 4);
  for (const Method method : {Method::kHull, Method::kRelief}) {
    request_.settings.method = method;
    const auto bake = [&] { return Bake(cart_).eye; };
    EXPECT_EQ(tbb::task_arena(1).execute(bake),
              tbb::task_arena(4).execute(bake));
  }
}

TEST_F(BakePoseTest, RefusesWhatIsPastTheLimits) {
  const auto bake = [&](const Frame& frame) {
    return BakePose({{frame}}, request_);
  };
  const auto receive = [](const Frame& frame) {
    return DecodeBundle(EncodeBundle({&frame, 1}));
  };
  EXPECT_THAT(receive({.color = {kMaxFrameSide + 1, 1}}),
              FailsWith("frame 0 of the bundle: an image is 2049 x 1"));
  EXPECT_THAT(receive({.color = {4, 4}, .depth = {4, 5}}),
              FailsWith("layers differ"));
  EXPECT_THAT(bake({.pivot = {0, 1e9}, .color = {4, 4}}), FailsWith("`pivot`"));
  request_.settings.voxel = 0.25F;
  EXPECT_THAT(bake({.color = {2000, 4}}), FailsWith("raise `voxel`"));
  request_.calibration.depth_code->per_pixel = 0;
  EXPECT_THAT(bake({}), FailsWith("`depth_per_pixel`"));
  request_.calibration.tilt = Degrees(90);
  EXPECT_THAT(bake({}), FailsWith("`tilt`"));
}

Frame Scribble(Degrees heading, bool with_layers, std::mt19937& random) {
  const auto byte = [&] { return static_cast<uint8_t>(random()); };
  const int width = 1 + byte() % 7;
  const int height = 1 + byte() % 7;
  Frame frame{.heading = heading,
              .pivot = glm::vec2(byte() % 9, byte() % 9) / 2.0F,
              .color = {width, height}};
  const auto pixel = [&] {
    return Rgba{byte(), byte(), byte(), byte() < 128 ? uint8_t{255} : byte()};
  };
  std::ranges::generate(frame.color.pixels(), pixel);
  if (!with_layers) return frame;
  frame.normal = frame.color;
  frame.depth = {width, height};
  std::ranges::generate(frame.depth.pixels(), std::ref(random));
  return frame;
}

TEST_F(BakePoseTest, AnyScribbleCalibratesAndBakes) {
  for (int seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    PoseArt pose;
    const int directions = 1 + seed % 9;
    for (int i = 0; i < directions; ++i) {
      pose.frames.push_back(
          Scribble(Degrees(360.0 * i / directions), seed % 2 == 0, random));
    }
    request_.calibration = Calibrate({&pose, 1}, {}).values;
    request_.settings.method =
        seed % 5 < 2 ? std::optional(Method::kCarve) : std::nullopt;
    const absl::StatusOr<BakedPose> result = BakePose(pose, request_);
    if (request_.settings.method && !result.ok()) {
      EXPECT_THAT(result, FailsWith("would be empty")) << "seed " << seed;
      continue;
    }
    ASSERT_OK(result) << "seed " << seed;
    EXPECT_EQ(result->eye.size(), 1);
  }
}

}  // namespace
}  // namespace eyebake
