#include "client/director/rig.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace eyebake {
namespace {

MATCHER_P(IsAt, point, "") {
  *result_listener << "at " << arg.x << ", " << arg.y << ", " << arg.z;
  return glm::distance(ToGlm(arg), glm::vec3(point)) < 0.1f;
}

// A subject of radius 10 faces east, and its target is to the south.
const Blocking kStart = {{{100, 200, 10}, 10}, {1, 0}, {{100, -300, 10}}};

// One to the right, four behind and two above.
ShotStyle Fixed(Space space) {
  return {.space = space, .keys = {{.position = {1, -4, 2}}}};
}

// The eye, once the subject has moved 50 east.
Vec3 EyeAfterMove(const ShotStyle& style, const Variation& variation = {}) {
  Blocking moved = kStart;
  moved.subject.center.x += 50;
  return Rig(style, variation, 1, kStart).Advance(0, moved).position;
}

TEST(Rig, LocalSpaceMovesAndTurnsWithTheSubject) {
  EXPECT_THAT(EyeAfterMove(Fixed(Space::kLocal)),
              IsAt(glm::vec3(110, 190, 30)));
}

TEST(Rig, UnrotatedSpaceOnlyMoves) {
  EXPECT_THAT(EyeAfterMove(Fixed(Space::kUnrotated)),
              IsAt(glm::vec3(160, 160, 30)));
}

TEST(Rig, WorldSpaceStaysWhereItsReferenceObjectsPutIt) {
  ShotStyle style = Fixed(Space::kWorld);
  EXPECT_THAT(EyeAfterMove(style), IsAt(glm::vec3(60, 190, 30)));
  style.needs_target = true;
  EXPECT_THAT(EyeAfterMove(style), IsAt(glm::vec3(90, 240, 30)));
  style.keys[0].along = 0.5f;
  EXPECT_THAT(EyeAfterMove(style), IsAt(glm::vec3(90, -10, 30)));
}

TEST(Rig, VariesTheShot) {
  EXPECT_THAT(EyeAfterMove(Fixed(Space::kUnrotated),
                           {.mirrored = true, .swing = 90, .distance = 2}),
              IsAt(glm::vec3(70, 220, 50)));
}

TEST(Rig, PassesThroughItsKeysAndHoldsTheLast) {
  const ShotStyle style{
      .space = Space::kUnrotated,
      .keys = {{.time = 0, .position = {5, 0, 0}},
               {.time = 1, .position = {0, 5, 1}},
               {.time = 4, .position = {-5, 0, 0}, .fov = 30}}};
  Rig rig(style, {}, 1, kStart);
  EXPECT_THAT(rig.Advance(0.9999f, kStart).position,
              IsAt(glm::vec3(100, 250, 20)));
  const CameraPose last = rig.Advance(9, kStart);
  EXPECT_THAT(last.position, IsAt(glm::vec3(50, 200, 10)));
  EXPECT_THAT(last.target, IsAt(kStart.subject.center));
  EXPECT_EQ(last.fov, 30);
}

TEST(Rig, EasesRoundAfterASubjectThatSpins) {
  const ShotStyle style = Fixed(Space::kLocal);
  Rig rig(style, {}, 1, kStart);
  Blocking spun = kStart;
  spun.facing = {-1, 0};
  CameraPose camera = rig.Advance(0, kStart);
  for (int frame = 0; frame < 300; ++frame) {
    const Frustum before(camera, 1);
    camera = rig.Advance(1.0f / 30, spun);
    ASSERT_LT(30 * glm::distance(before.forward, Frustum(camera, 1).forward),
              glm::radians(45.0f));
  }
  EXPECT_THAT(camera.position, IsAt(glm::vec3(140, 210, 30)));
}

TEST(ClassicShots, FrameSubjectsOfAnySizeAlike) {
  for (const ShotStyle& style : ClassicShots()) {
    SCOPED_TRACE(style.name);
    const auto spans = [&](float radius) {
      const Ball subject{{0, 0, radius}, radius};
      const Ball target{{0, 12 * radius, radius}, radius};
      const Blocking blocking{subject, {0, 1}, target.center};
      const Frustum view(Rig(style, {}, 1.78f, blocking).Advance(2, blocking),
                         1.78f);
      return glm::vec2(view.Span(subject, 1), view.Span(target, 1));
    };
    EXPECT_GT(spans(0.5f).x, 0.25f);
    EXPECT_NEAR(spans(0.5f).x, spans(400).x, 1e-3);
    EXPECT_TRUE(!style.needs_target || spans(400).y > 0.1f);
  }
}

}  // namespace
}  // namespace eyebake
