#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "tests/support/art/compare.h"
#include "tests/worker/small_units.h"
#include "worker/shading/view_blender.h"
#include "worker/views/effects.h"
#include "worker/views/mask.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

using art::Solid;
using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Degrees kTilt{40};
constexpr Degrees kEyeTilt{5};
constexpr Degrees kEast{90};
constexpr Rgba kInk{20, 15, 26, 255};
constexpr art::Material kFlame{.color = {1, 0.7F, 0.1F}, .unlit = true};

// As Patchwork, without the colours of fire.
art::Material Cold(glm::vec3 point, glm::vec3 normal) {
  return {.color = Patchwork(point, normal).color * glm::vec3(0.4F, 1, 1)};
}

art::Figure Plus(art::Figure figure, const art::Figure& more) {
  figure.insert(figure.end(), more.begin(), more.end());
  return figure;
}

// The unit turned by `heading`, in the space of one that faces north.
art::Figure Turned(art::Figure figure, Degrees heading) {
  for (Solid& solid : figure) solid = solid.Turned(art::kZ, -heading);
  return figure;
}

Frame DrawBoth(const art::Figure& turning, const art::Figure& still,
               Degrees heading, Degrees tilt) {
  Frame frame = art::Draw(Plus(Turned(turning, heading), still), Degrees(),
                          tilt, {.size = {72, 72}});
  return {.heading = heading,
          .pivot = frame.pivot,
          .color = std::move(frame.color)};
}

PoseArt Sprites(const art::Figure& turning, const art::Figure& still = {}) {
  PoseArt pose;
  for (int i = 0; i < 8; ++i)
    pose.frames.push_back(DrawBoth(turning, still, Degrees(45 * i), kTilt));
  return pose;
}

PoseArt Hard(PoseArt pose) {
  for (Frame& frame : pose.frames) {
    for (Rgba& pixel : frame.color.pixels()) pixel.a = IsSolid(pixel) ? 255 : 0;
  }
  return pose;
}

PoseArt Outlined(PoseArt pose) {
  for (Frame& frame : pose.frames) {
    const Mask solid = SolidMask(frame.color);
    ForEachPixel(solid, [&](int x, int y) {
      for (const glm::ivec2 step : kSideSteps) {
        if (!solid(x, y) && InMask(solid, x + step.x, y + step.y))
          frame.color(x, y) = kInk;
      }
    });
  }
  return pose;
}

BakedPose Bake(PoseArt pose, std::vector<Degrees> headings = {kEast}) {
  PoseRequest request = RequestFor(kTilt, std::move(headings));
  request.calibration.fiery = false;
  return BakePose(std::move(pose), request).value();
}

Rgba ColorAt(const Frame& frame, glm::ivec2 from_pivot) {
  const glm::ivec2 at = glm::ivec2(frame.pivot) + from_pivot;
  return frame.color.Contains(at.x, at.y) ? frame.color(at.x, at.y) : Rgba{};
}

art::Figure Tank() {
  return {Solid::Box({18, 26, 10}).Painted(Cold),
          Solid::Box({10, 10, 8}).Painted(Cold).At({0, 0, 8}),
          Solid::Rod({0, 0, 9}, {0, 20, 9}, 2).Painted(Cold)};
}

art::Figure Gun() {
  return {Solid::Box({10, 14, 8}).Painted(Cold).At({0, 0, 14}),
          Solid::Rod({0, 0, 15}, {0, 24, 15}, 2).Painted(Cold),
          Solid::Cylinder(3, 12).Painted(Cold).At({0, 0, 5})};
}

// Four legs, which turning in eighths would show in two ways.
art::Figure Stand() {
  return {Solid::Box({44, 8, 6}).Painted(Cold).At({0, 0, -3}),
          Solid::Box({8, 44, 6}).Painted(Cold).At({0, 0, -3})};
}

TEST(DrawnOutlineTest, IsTakenOffExactly) {
  const PoseArt plain = Hard(Sprites(Tank()));
  const CleanArt clean = Clean(Outlined(plain));
  EXPECT_EQ(clean.outline, kInk);
  for (size_t i = 0; i < plain.frames.size(); ++i)
    EXPECT_GT(art::Compare(clean.frames[i], plain.frames[i]).iou, 0.98);
}

TEST(DrawnOutlineTest, IsDrawnAgainAtAnyScaleAndPaintsNothing) {
  const PoseArt plain = Hard(Sprites(Tank()));
  for (const float scale : {1.0F, 3.0F}) {
    PoseRequest request = RequestFor(kTilt, {kEast});
    request.draw.eye_scale = scale;
    const BakedPose with = BakePose(Outlined(plain), request).value();
    const BakedPose without = BakePose(plain, request).value();
    EXPECT_THAT(with.facts.notes, Contains(HasSubstr("a line is drawn")));
    EXPECT_NEAR(CoveredBounds(with.eye[0].color).width,
                CoveredBounds(without.eye[0].color).width + 2 * scale, 2);
    // Straight down from the pivot lie paint, ink and nothing.
    int inked = 0;
    for (int y = 0; y < 40; ++y) {
      const Rgba pixel = ColorAt(with.eye[0], {0, y});
      inked += IsSolid(pixel) && ColorDistance(pixel, kInk) < 30;
    }
    EXPECT_NEAR(inked, scale, 1);
    for (const ProjectedTexture& texture : with.model.textures)
      EXPECT_LT(std::ranges::count(texture.frame.color.pixels(), kInk), 5);
  }
}

TEST(DrawnOutlineTest, DarkUnitsAndDarkFringesHaveNone) {
  art::Figure black = Tank();
  for (Solid& solid : black) solid = solid.Painted({.color = glm::vec3(0.05F)});
  EXPECT_FALSE(Clean(Hard(Sprites(black))).outline);

  // Blended with a black background, and cut out wherever it had any alpha.
  PoseArt fringed = Sprites(Tank());
  EXPECT_FALSE(Clean(fringed).outline);
  for (Frame& frame : fringed.frames) {
    for (Rgba& pixel : frame.color.pixels()) {
      if (pixel.a == 0) continue;
      pixel = ToPixel({glm::vec3(Channels(pixel)) * (pixel.a / 255.0F), 255});
    }
  }
  EXPECT_FALSE(Clean(fringed).outline);
}

TEST(StillPartTest, ABaseStaysUnderAHeadThatTurns) {
  const std::vector<Degrees> headings = {Degrees(45), kEast, Degrees(200)};
  const BakedPose baked = Bake(Sprites(Gun(), Stand()), headings);
  EXPECT_THAT(baked.facts.notes, Contains(HasSubstr("two parts")));
  for (size_t i = 0; i < headings.size(); ++i) {
    const Frame truth = DrawBoth(Gun(), Stand(), headings[i], kEyeTilt);
    EXPECT_GT(art::Compare(baked.eye[i], truth).iou, 0.7) << i;
  }
  EXPECT_NEAR(*baked.facts.ground, -6, 2);
  // The export has a leg, the barrel and the post between them, in their paint.
  const Volume& volume = baked.model.volume;
  EXPECT_LT(volume.Sample({16, 0, -3}), 0);
  EXPECT_LT(volume.Sample({0, 18, 15}), 0);
  for (int z = -2; z < 15; ++z) EXPECT_LT(volume.Sample({0, 0, z}), 0) << z;
  EXPECT_GT(volume.Sample({14, 14, -3}), 0);
  const ViewBlender blender(baked.model);
  for (const glm::vec3 top : {glm::vec3(16, 0, 0), glm::vec3(0, 18, 17)})
    EXPECT_GT(BrightestChannel(blender.PaintAt(top, art::kZ).color), 40);
}

TEST(StillPartTest, ARotorCutsNoSlotsInTheBody) {
  const art::Figure body = {
      Solid::Box({14, 34, 12}).Painted(Cold).At({0, 0, -6}),
      Solid::Cylinder(2, 10).Painted(Cold).At({0, 0, 4})};
  const art::Figure rotor = {Solid::Box({60, 5, 2}).At({0, 0, 9}),
                             Solid::Box({5, 60, 2}).At({0, 0, 9})};
  const BakedPose baked = Bake(Sprites(body, rotor), {Degrees(45)});
  EXPECT_THAT(baked.facts.notes, Contains(HasSubstr("two parts")));
  EXPECT_GT(
      art::Compare(baked.eye[0], DrawBoth(body, rotor, Degrees(45), kEyeTilt))
          .iou,
      0.6);
  for (int y = -12; y <= 12; ++y)
    EXPECT_LT(baked.model.volume.Sample({0, y, -5}), 0) << y;
}

TEST(StillPartTest, WhatIsRoundOrSymmetricOrForcedIsOnePart) {
  EXPECT_FALSE(Clean(Sprites(Plus(Gun(), Stand()))).still);
  EXPECT_FALSE(Clean(Sprites(Stand())).still);
  for (const Solid& round : {Solid::Cylinder(20, 8), Solid::Ball(14),
                             Solid::Cylinder(20, 8).Painted(Cold)}) {
    EXPECT_FALSE(Clean(Sprites(Plus(Gun(), {round.At({0, 0, -6})}))).still);
  }
  PoseRequest request = RequestFor(kTilt, {kEast});
  request.settings.method = Method::kRelief;
  EXPECT_EQ(Reconstruct(Sprites(Gun(), Stand()), request)->pose.first_drawn, 0);
}

TEST(EffectsTest, AFlashStaysAtItsMuzzleAndOutOfTheModel) {
  const glm::vec3 flash(0, 24, 9);
  const PoseArt firing =
      Sprites(Plus(Tank(), {Solid::Ball(5).Painted(kFlame).At(flash)}));
  // The last is between the art's directions.
  const std::vector<Degrees> headings = {kEast, Degrees(180), Degrees(290)};
  const BakedPose baked = Bake(firing, headings);
  EXPECT_THAT(baked.facts.notes, Contains(HasSubstr("billboard")));
  EXPECT_THAT(baked.facts.warnings, IsEmpty());
  for (size_t i = 0; i < headings.size(); ++i) {
    const glm::vec2 at = Camera(headings[i], kEyeTilt).FrameFromUnit(flash);
    EXPECT_LT(ColorDistance(ColorAt(baked.eye[i], at), {255, 178, 25}), 16)
        << i;
  }
  EXPECT_GT(baked.model.volume.Sample(flash), 0);
  // Facing south, the flash hides the hull.
  for (int y = -10; y <= 10; ++y)
    EXPECT_LT(baked.model.volume.Sample({0, y, 0}), 0) << y;

  EXPECT_FALSE(HasFieryPaint(Sprites(Tank())));
  EXPECT_TRUE(HasFieryPaint(Sprites(Cart())));
  PoseRequest request = RequestFor(kTilt, {kEast});
  request.calibration.fiery = HasFieryPaint(firing);
  EXPECT_LT(BakePose(firing, request)->model.volume.Sample(flash), 0);
}

// The same ragged ball of smoke behind every direction.
PoseArt InSmoke(PoseArt pose) {
  for (Frame& frame : pose.frames) {
    ForEachPixel(frame.color, [&](int x, int y) {
      const int noise = (x * x * 31 + y * y * 17 + x * y * 7 + x) % 11;
      const auto grey = static_cast<uint8_t>(40 + 5 * noise);
      if (!IsSolid(frame.color(x, y)) &&
          glm::length(FromPivot(x, y, frame.pivot)) < 24 + 0.8 * noise) {
        frame.color(x, y) = {grey, grey, grey, 255};
      }
    });
  }
  return pose;
}

TEST(EffectsTest, ACloudStandsOnTheGroundWithTheWreckInIt) {
  const BakedPose baked = Bake(InSmoke(Hard(Sprites(Tank()))));
  EXPECT_THAT(baked.facts.notes, Contains(HasSubstr("billboard")));
  EXPECT_GT(baked.model.volume.Sample({0, 0, -10}), 0);
  EXPECT_LT(baked.model.volume.Sample({0, 0, 2}), 0);
  EXPECT_GT(baked.model.volume.Sample({20, 0, 0}), 0);
  EXPECT_GT(baked.model.volume.Sample({0, 0, 22}), 0);
  EXPECT_EQ(ColorAt(baked.eye[0], {0, -40}).a, 255);
  EXPECT_EQ(ColorAt(baked.eye[0], {0, 14}).a, 0);
}

TEST(EffectsTest, APictureOfFireAloneHasNoModel) {
  const BakedPose baked = Bake(
      {{DrawBoth({Solid::Ball(12).Painted(kFlame)}, {}, Degrees(), kTilt)}});
  EXPECT_TRUE(baked.model.volume.empty());
  EXPECT_FALSE(baked.facts.ground);
  EXPECT_NEAR(CoveredBounds(baked.eye[0].color).height, 25, 2);
}

}  // namespace
}  // namespace eyebake
