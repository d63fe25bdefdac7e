#include "worker/film/texture.h"

#include <gtest/gtest.h>

namespace eyebake {
namespace {

TEST(PropTexture, BlendsBetweenTexelCentresAndClampsAtItsEdges) {
  Image<Rgba> color(2, 2);
  color(1, 0).r = color(1, 1).r = 255;
  color(0, 0).g = color(1, 0).g = 200;
  Image<uint8_t> team(2, 2);
  team(1, 1) = 160;
  const PropTexture texture(color, team);
  const auto expect = [&](glm::vec2 uv, Color expected) {
    for (int i = 0; i < 4; ++i) EXPECT_EQ(texture.At(uv)[i], expected[i]) << i;
  };
  expect({0.25, 0.25}, Color{0, 200, 0, 0});
  expect({0.5, 0.625}, Color{127.5, 50, 0, 60});
  expect({9, 9}, Color{255, 0, 0, 160});
  expect({-9, NAN}, Color{0, 200, 0, 0});
}

}  // namespace
}  // namespace eyebake
