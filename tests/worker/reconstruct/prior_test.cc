#include <gmock/gmock.h>
#include <hwy/highway.h>

#include <random>

#include "tests/support/art/compare.h"
#include "tests/support/art/ray_caster.h"
#include "tests/worker/small_units.h"
#include "worker/reconstruct/prior/convolve.h"

namespace eyebake {
namespace {

using art::Solid;

constexpr Degrees kTilt(35);

PoseArt Sprites(const art::Figure& figure, int directions, double first = 0) {
  PoseArt pose;
  for (int i = 0; i < directions; ++i)
    pose.frames.push_back(
        art::Draw(figure, Degrees(first + 360.0 * i / directions), kTilt));
  return ColorOnly(pose);
}

PoseRequest SideViews() {
  return RequestFor(kTilt, {Degrees(90), Degrees(180)});
}

double Iou(const BakedPose& baked, const art::Figure& figure) {
  double sum = 0;
  for (const Frame& frame : baked.eye)
    sum +=
        art::Compare(frame, art::Draw(figure, frame.heading, Degrees(5))).iou;
  return sum / static_cast<double>(baked.eye.size());
}

art::Figure Van() {
  return {Solid::Box({22, 46, 20}).Painted(Patchwork),
          Solid::Box({24, 8, 6}).At({0, 14, -11}),
          Solid::Box({24, 8, 6}).At({0, -14, -11})};
}

// With a rifle held out before its chest.
art::Figure Soldier() {
  return {Solid::Box({12, 7, 16}).Painted(Patchwork).At({0, 0, 6}),
          Solid::Ball(4).At({0, 0, 17}),
          Solid::Box({4, 4, 18}).Painted(Patchwork).At({-4, 0, -10}),
          Solid::Box({4, 4, 18}).Painted(Patchwork).At({4, 0, -10}),
          Solid::Box({1.5, 24, 2}).At({4, 14, 9})};
}

TEST(Convolve, IsThePlainSumOnEveryVectorUnit) {
  std::mt19937 random(7);
  std::uniform_real_distribution<float> number(-1, 1);
  Activations input(5, 11);
  Taps taps(3, 13);
  Kernel kernel{{2 * Kernel::kBlock, 3 * 5 + 1}};
  for (float& value : input.pixels()) value = number(random);
  for (float& weight : kernel.weights.pixels()) weight = number(random);
  for (int& source : taps.pixels())
    source = static_cast<int>(random() % 12) - 1;

  Activations expected(kernel.weights.width(), taps.height());
  for (int i = 0; i < taps.height(); ++i) {
    for (int to = 0; to < expected.width(); ++to) {
      float& sum = expected(to, i) = kernel.weights(to, 3 * 5);
      for (int k = 0; k < 3 * 5; ++k) {
        if (taps(k / 5, i) >= 0)
          sum += kernel.weights(to, k) * input(k % 5, taps(k / 5, i));
      }
    }
  }
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_EQ(Convolve(input, taps, kernel), expected)
        << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Prior, MakesNoDiamondOfFourDirections) {
  const BakedPose baked = *BakePose(Sprites(Van(), 4, 45), SideViews());
  PoseRequest hull = SideViews();
  hull.settings.underside = Underside::kKeep;
  EXPECT_LT(Iou(*BakePose(Sprites(Van(), 4, 45), hull), Van()), 0.7);
  EXPECT_GT(Iou(baked, Van()), 0.82);
  EXPECT_GT(baked.facts.fit, 0.95);
}

TEST(Prior, LeavesAirUnderARifleAndBetweenLegs) {
  const Volume shape =
      BakePose(Sprites(Soldier(), 8), SideViews())->model.volume;
  for (const float y : {8.0F, 15.0F, 23.0F}) {
    EXPECT_LT(shape.Sample({4, y, 9}), 0.3) << y;
    EXPECT_GT(shape.Sample({4, y, 5}), 0) << y;
  }
  EXPECT_GT(shape.Sample({0, 0, -12}), 0);
}

TEST(Prior, KeepsAStillPartWhileAnotherMoves) {
  art::Figure moved = Soldier();
  moved.back() = Solid::Box({1.5, 2, 24}).At({7, 2, 20});
  const Volume a = BakePose(Sprites(Soldier(), 8), SideViews())->model.volume;
  const Volume b = BakePose(Sprites(moved, 8), SideViews())->model.volume;
  double both = 0;
  double either = 0;
  for (int i = 0; i < 20 * 20 * 20; ++i) {
    const glm::ivec3 leg =
        glm::ivec3(i % 20, i / 20 % 20, i / 400) - glm::ivec3(10, 10, 24);
    both += a.Distance(leg) < 0 && b.Distance(leg) < 0;
    either += a.Distance(leg) < 0 || b.Distance(leg) < 0;
  }
  EXPECT_GT(both / either, 0.9);
}

TEST(Quality, FollowsTheTrueIou) {
  const BakedPose many = *BakePose(Sprites(Van(), 16), SideViews());
  const BakedPose few = *BakePose(Sprites(Van(), 3, 20), SideViews());
  EXPECT_GT(many.facts.quality, few.facts.quality);
  EXPECT_NEAR(many.facts.quality, Iou(many, Van()), 0.08);
  EXPECT_THAT(many.facts.warnings, testing::IsEmpty());
}

TEST(Quality, ALowOneNamesItsCause) {
  const art::Figure spider = {Solid::Box({3, 5, 3}).At({1, 2, 0}),
                              Solid::Box({22, 1, 1}).At({3, 0, 2}),
                              Solid::Box({1, 28, 1}).At({0, 4, -2}),
                              Solid::Box({1, 1, 14}).At({-2, 3, 3})};
  PoseRequest request = SideViews();
  request.settings.method = Method::kHull;
  const PoseFacts facts = BakePose(Sprites(spider, 4, 30), request)->facts;
  EXPECT_LT(facts.quality, 0.8);
  EXPECT_THAT(facts.warnings,
              testing::Contains(testing::HasSubstr("so few directions")));
}

}  // namespace
}  // namespace eyebake
