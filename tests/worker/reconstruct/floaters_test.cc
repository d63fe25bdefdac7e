#include "worker/reconstruct/shape/floaters.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <vector>

#include "tests/worker/small_units.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

TEST(FloatersTest, ABlobThatTheBodyHidesGoesAndAPartThatTheArtShowsStays) {
  constexpr Degrees kTilt(45);
  const glm::vec3 part(32, 0, 0);
  const glm::vec3 blob(0, 0, -25);
  const art::Figure figure = {art::Solid::Ball(20),
                              art::Solid::Ball(3).At(part)};
  std::vector<View> views;
  for (const Frame& frame :
       ColorOnly(art::DrawTurntable(figure, kTilt, 16)).frames) {
    views.push_back(PlaceView(frame, {.tilt = kTilt}));
  }
  const Dexels dexels(
      Volume::FromDistance(1, glm::vec3(-36), glm::vec3(36), [&](glm::vec3 at) {
        return std::min({glm::length(at) - 20, glm::distance(at, part) - 3,
                         glm::distance(at, blob) - 3});
      }));
  std::vector<float> floors;
  dexels.ForEach(
      [&](glm::ivec2, int dexel) { floors.push_back(dexels[dexel].bottom); });
  DropFloaters(dexels, BuildViewFields(views, 1), 1, floors);
  const auto stays = [&](glm::vec3 point) {
    const int dexel = dexels.Holding(point, 0);
    return floors.at(dexel) < dexels[dexel].top;
  };
  EXPECT_TRUE(stays({0, 0, 0}));
  EXPECT_TRUE(stays(part));
  EXPECT_FALSE(stays(blob));
}

}  // namespace
}  // namespace eyebake
