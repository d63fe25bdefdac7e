#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <span>
#include <utility>

#include "tests/support/art/compare.h"
#include "tests/worker/small_units.h"
#include "worker/model/pixels.h"
#include "worker/reconstruct/relief/relief_models.h"
#include "worker/shading/view_blender.h"

namespace eyebake {
namespace {

constexpr Degrees kTilt{40};
constexpr Degrees kEyeTilt{5};
constexpr Degrees kNorth{0};

BakedPose BakeRelief(std::span<const Frame> frames,
                     const PoseRequest& request) {
  Reconstruction made;
  made.pose = MakeReliefModels(frames, request, made.facts);
  return DrawPose(std::move(made), request.draw).value();
}

Frame Redrawn(const Frame& frame, Degrees eye_tilt = kEyeTilt) {
  PoseRequest request = RequestFor(kTilt, {frame.heading});
  request.draw.eye_tilt = eye_tilt;
  return BakeRelief({&frame, 1}, request).eye.at(0);
}

template <typename Pixel>
Pixel At(const Frame& frame, const Image<Pixel>& layer, int x, int y) {
  return layer(static_cast<int>(frame.pivot.x) + x,
               static_cast<int>(frame.pivot.y) + y);
}

TEST(ReliefTest, MatchesTheTruePictureFromBelowAndAbove) {
  const Frame frame = art::Draw(House(), kNorth, kTilt);
  for (const Degrees eye_tilt : {kEyeTilt, Degrees(20), Degrees(50)}) {
    const art::Likeness likeness = art::Compare(
        Redrawn(frame, eye_tilt), art::Draw(House(), kNorth, eye_tilt));
    EXPECT_GT(likeness.iou, 0.95) << eye_tilt.value();
    EXPECT_GT(likeness.psnr, 21) << eye_tilt.value();
  }
}

TEST(ReliefTest, AScrapBehindALimbHangsNoCurtain) {
  const art::Figure figure = {art::Solid::Box({10, 4, 40}).At({0, -18, 40}),
                              art::Solid::Box({10, 4, 10}).At({0, 12, -5})};
  const Frame frame = Redrawn(art::Draw(figure, kNorth, kTilt));
  EXPECT_EQ(At(frame, frame.color, 0, -10).a, 0);
  EXPECT_EQ(At(frame, frame.color, 0, 4).a, 255);
}

// The post shows that the ground is further down.
TEST(ReliefTest, ABallKeepsTheUndersideThatTheArtNeverShowed) {
  const art::Figure figure = {art::Solid::Ball(20),
                              art::Solid::Rod({26, 0, -30}, {26, 0, 0}, 2)};
  EXPECT_GT(art::Compare(Redrawn(art::Draw(figure, kNorth, kTilt)),
                         art::Draw(figure, kNorth, kEyeTilt))
                .iou,
            0.93);
}

TEST(ReliefTest, WithoutDepthABallStaysABall) {
  const art::Figure ball = {art::Solid::Ball(20)};
  const Frame frame = ColorOnly({{art::Draw(ball, kNorth, kTilt)}}).frames[0];
  EXPECT_GT(art::Compare(Redrawn(frame), art::Draw(ball, kNorth, kEyeTilt)).iou,
            0.93);
}

TEST(ReliefTest, StrayAndMissingDepthsChangeLittle) {
  const Frame frame = art::Draw(House(), kNorth, kTilt);
  Frame spoilt = frame;
  for (size_t i = 0; i < spoilt.depth.pixels().size(); i += 37) {
    spoilt.depth.pixels()[i] = i % 2 == 0 ? 0 : 250 * 257;
  }
  EXPECT_GT(art::Compare(Redrawn(spoilt), Redrawn(frame)).iou, 0.99);
}

// A sharp filter leaves the two pixels inside the outline too far and too near.
TEST(ReliefTest, RingingAtTheOutlineLeavesNoFringe) {
  const Frame frame = art::Draw(House(), kNorth, kTilt);
  Frame resized = frame;
  ForEachPixel(frame.depth, [&](int x, int y) {
    for (const auto& [reach, levels] : {std::pair(1, -14), {2, 7}}) {
      const bool at_rim =
          std::ranges::any_of(kSideSteps, [&, reach = reach](glm::ivec2 step) {
            const glm::ivec2 at = glm::ivec2(x, y) + step * reach;
            return !frame.color.Contains(at.x, at.y) ||
                   !IsSolid(frame.color(at.x, at.y));
          });
      if (!at_rim || frame.depth(x, y) == 0) continue;
      resized.depth(x, y) += 257 * levels;
      return;
    }
  });
  EXPECT_GT(art::Compare(Redrawn(resized), Redrawn(frame)).iou, 0.96);
}

TEST(ReliefTest, RedrawsEveryLayer) {
  const art::Figure figure = {
      art::Solid::Box({20, 20, 20}).Painted({.team = true})};
  Frame frame = art::Draw(figure, kNorth, kTilt);
  frame.extras.push_back(
      {"emissive",
       {frame.color.width(), frame.color.height(), {9, 8, 7, 255}}});
  const Frame eye = Redrawn(frame);
  EXPECT_EQ(eye.pivot, glm::floor(eye.pivot));
  EXPECT_EQ(At(eye, eye.team, 0, 0), 255);
  EXPECT_EQ(At(eye, eye.extras.at(0).pixels, 0, 0), (Rgba{9, 8, 7, 255}));
  EXPECT_NEAR((kDepthZero - At(eye, eye.depth, 0, 0)) / kEyeDepthPerPixel, -10,
              0.7);
  const glm::vec3 wall = Camera(kNorth, kEyeTilt).FrameFromUnit({0, -1, 0});
  EXPECT_GT(glm::dot(FrameNormal(At(eye, eye.normal, 0, 0)), wall), 0.98);
}

TEST(ReliefTest, TakesTheNearestDirectionAndMirrorsTheWest) {
  PoseArt pose = art::DrawTurntable(Cart(), kTilt, 5, true);
  pose.frames[4] = {.heading = Degrees(180)};
  PoseRequest request =
      RequestFor(kTilt, {Degrees(80), Degrees(280), Degrees(170)});
  request.settings.mirror = true;
  const std::vector<Frame> eye = BakeRelief(pose.frames, request).eye;
  EXPECT_EQ(eye.at(0).heading, Degrees(80));
  EXPECT_EQ(eye.at(0).color, Redrawn(pose.frames[2]).color);
  EXPECT_EQ(eye.at(1), Mirrored(eye[0]));
  EXPECT_TRUE(eye.at(2).color.empty());
}

TEST(ReliefTest, TheModelShowsThePaintedSideForward) {
  const art::Figure figure = {
      art::Solid::Box({20, 20, 20})
          .Painted({.color = {1, 0, 0}, .unlit = true})};
  const Frame frame = art::Draw(figure, kNorth, kTilt);
  const PoseRequest request = RequestFor(kTilt, {});
  const BakedPose result = BakeRelief({&frame, 1}, request);
  const Model& model = result.model;
  for (const glm::vec3 outward : {art::kX, -art::kX, art::kY, art::kZ}) {
    EXPECT_LT(model.volume.Sample(outward * 8.5F), 0);
    EXPECT_GT(model.volume.Sample(outward * 11.5F), 0);
  }
  EXPECT_EQ(ViewBlender(model).PaintAt({0, 10, 0}, art::kY).color,
            (Rgba{255, 0, 0, 255}));
  EXPECT_NEAR(result.facts.ground.value(), -10, 1);
}

}  // namespace
}  // namespace eyebake
