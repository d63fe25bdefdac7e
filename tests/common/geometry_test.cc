#include "common/geometry.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

namespace eyebake {
namespace {

TEST(GeometryTest, TrigonometryMatchesTheCLibrary) {
  for (int i = -2000; i <= 2000; ++i) {
    const Degrees angle(i * 0.37);
    const double radians = angle.value() * std::numbers::pi / 180;
    EXPECT_NEAR(Sin(angle), std::sin(radians), 1e-14);
    EXPECT_NEAR(Cos(angle), std::cos(radians), 1e-14);
    const Degrees back = Atan2(3 * std::sin(radians), 3 * std::cos(radians));
    EXPECT_NEAR(Turn(angle, back).value(), 0, 1e-11);
  }
}

TEST(GeometryTest, RightAnglesAreExact) {
  EXPECT_EQ(Sin(Degrees(180)), 0);
  EXPECT_EQ(Cos(Degrees(90)), 0);
  EXPECT_EQ(Sin(Degrees(-90)), -1);
}

TEST(GeometryTest, TurnTakesTheShorterWay) {
  EXPECT_EQ(Turn(Degrees(350), Degrees(10)), Degrees(20));
  EXPECT_EQ(Turn(Degrees(10), Degrees(350)), Degrees(-20));
}

TEST(CameraTest, NorthFacesUpAndAwayAndEastFacesRight) {
  const glm::vec3 nose(0, 10, 0);
  const glm::vec3 north = Camera(Degrees(0), Degrees(30)).FrameFromUnit(nose);
  EXPECT_FLOAT_EQ(north.y, -5);
  EXPECT_GT(north.z, 0);
  EXPECT_EQ(Camera(Degrees(90), Degrees(30)).FrameFromUnit(nose),
            glm::vec3(10, 0, 0));
}

TEST(CameraTest, LiftingUndoesProjecting) {
  const Camera camera(Degrees(123), Degrees(41));
  const glm::vec3 point(3, -7, 11);
  EXPECT_LT(
      glm::distance(camera.UnitFromFrame(camera.FrameFromUnit(point)), point),
      1e-5);
}

TEST(CameraTest, InPerspectiveTwiceAsFarIsHalfAsLarge) {
  const Camera camera(Degrees(0), Degrees(0), 3, 1.0F / 64);
  EXPECT_EQ(camera.FrameFromUnit({10, 0, 4}), glm::vec3(30, -12, 0));
  EXPECT_EQ(camera.FrameFromUnit({10, 64, 4}), glm::vec3(15, -6, 64));
}

TEST(CameraTest, InPerspectiveLiftingUndoesProjectingAlongTheRay) {
  const Camera camera(Degrees(123), Degrees(41), 2, 0.02F);
  const glm::vec3 point(3, -7, 11);
  const glm::vec3 seen = camera.FrameFromUnit(point);
  EXPECT_LT(glm::distance(camera.UnitFromFrame(seen), point), 1e-5);
  const glm::vec3 behind =
      camera.FrameFromUnit(point + camera.Ray(point) * 9.0F);
  EXPECT_LT(glm::distance(glm::vec2(behind), glm::vec2(seen)), 1e-4);
}

}  // namespace
}  // namespace eyebake
