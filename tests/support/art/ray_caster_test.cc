#include "tests/support/art/ray_caster.h"

#include <gtest/gtest.h>

#include <numbers>

#include "tests/support/art/compare.h"

namespace eyebake::art {
namespace {

TEST(Draw, GivesABallItsAreaDepthAndNormal) {
  const Frame frame =
      Draw({Solid::Ball(20)}, Degrees(70), Degrees(40), {.size = {51, 51}});
  double area = 0;
  for (const Rgba pixel : frame.color.pixels()) area += pixel.a / 255.0;
  EXPECT_NEAR(area, std::numbers::pi * 400, 2);
  EXPECT_EQ(frame.depth(25, 25), 257 * (128 + 20));
  // 12 right of the centre, the surface faces (0.6, 0, 0.8).
  EXPECT_NEAR(frame.normal(37, 25).r, 1.6 * 127.5, 1);
  EXPECT_NEAR(frame.normal(25, 13).g, 1.6 * 127.5, 1);
}

TEST(Draw, TurnsClockwiseFromNorth) {
  const Figure nose = {Solid::Box({2, 2, 2}).At({0, 10, 5})};
  const Frame east = Draw(nose, Degrees(90), Degrees(0), {.size = {40, 40}});
  EXPECT_EQ(CoveredBounds(east.color), (Rect{29, 14, 2, 2}));
}

TEST(Compare, AlignsPivots) {
  const Figure box = {Solid::Box({10, 10, 10})};
  const Frame frame = Draw(box, Degrees(0), Degrees(0));
  EXPECT_GT(Compare(frame, Trimmed(frame)).psnr, 90);
  EXPECT_NEAR(
      Compare(frame, Draw(Moved(box, {5, 0, 0}), Degrees(0), Degrees(0))).iou,
      1.0 / 3, 1e-6);
}

}  // namespace
}  // namespace eyebake::art
