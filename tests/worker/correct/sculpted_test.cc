#include "worker/correct/sculpted.h"

#include "tests/support/status_matchers.h"
#include "tests/worker/small_units.h"
#include "worker/model/surface.h"

namespace eyebake {
namespace {

Sculpt SculptOf(const Volume& volume) {
  const Surface surface = ExtractSurface(volume);
  Sculpt sculpt{.parts = {{}}};
  for (const auto [a, b, c, d] : surface.quads) {
    for (const int point : {a, b, c, a, c, d})
      sculpt.parts[0].corners.push_back({surface.points[point]});
  }
  return sculpt;
}

// Films turn a relief that has none to face the camera.
TEST(Sculpted, AReliefHasABackOnceTheArtistHasGivenItOne) {
  ShapeRequest request = RequestFor(Degrees(40), {});
  request.settings.method = Method::kRelief;
  const PoseArt art{{Trimmed(art::Draw(Cart(), Degrees(180), Degrees(40)))}};
  ASSERT_OK_AND_ASSIGN(const Reconstruction relief, Reconstruct(art, request));
  ASSERT_FALSE(relief.facts.has_back);

  const Volume& front = relief.pose.models[0].volume;
  ASSERT_OK_AND_ASSIGN(const Reconstruction untouched,
                       Sculpted(SculptOf(front), {}, relief));
  EXPECT_FALSE(untouched.facts.has_back);

  const Volume ball = Volume::FromDistance(
      1, glm::vec3(-30), glm::vec3(30),
      [](glm::vec3 point) { return glm::length(point) - 30; });
  ASSERT_OK_AND_ASSIGN(const Reconstruction round,
                       Sculpted(SculptOf(ball), {}, relief));
  EXPECT_TRUE(round.facts.has_back);
  EXPECT_EQ(round.facts.method, Method::kRelief);
}

}  // namespace
}  // namespace eyebake
