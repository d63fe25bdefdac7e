#include "worker/correct/voxelize.h"

#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "worker/model/nearest.h"
#include "worker/model/pixels.h"
#include "worker/model/surface.h"

namespace eyebake {
namespace {

std::vector<Triangle> BallOf(float radius, glm::vec3 centre = glm::vec3(0)) {
  const Surface surface = ExtractSurface(Volume::FromDistance(
      1, glm::vec3(-radius), glm::vec3(radius),
      [&](glm::vec3 point) { return glm::length(point) - radius; }));
  std::vector<Triangle> triangles;
  for (const auto [a, b, c, d] : surface.quads) {
    const auto at = [&](int point) { return surface.points[point] + centre; };
    triangles.push_back({at(a), at(b), at(c)});
    triangles.push_back({at(a), at(c), at(d)});
  }
  return triangles;
}

TEST(Voxelize, GivesABallItsDistancesWhicheverWayItsFacesWind) {
  std::vector<Triangle> ball = BallOf(9);
  std::mt19937 random(1);
  for (const int flipped_percent : {0, 30, 100}) {
    std::vector<Triangle> mixed = ball;
    for (Triangle& triangle : mixed) {
      if (static_cast<int>(random() % 100) < flipped_percent)
        std::swap(triangle[0], triangle[1]);
    }
    const Volume volume = Voxelize(mixed, 0.5F);
    for (int i = 0; i < 2000; ++i) {
      const glm::ivec3 voxel =
          glm::ivec3(random() % 44, random() % 44, random() % 44) - 22;
      const float truth = glm::length(glm::vec3(voxel) + 0.5F) - 18;
      ASSERT_NEAR(volume.Distance(voxel), glm::clamp(truth, -2.0F, 2.0F), 0.15)
          << flipped_percent;
    }
  }
}

TEST(Voxelize, PartsThatCrossAreOneSolid) {
  std::vector<Triangle> both = BallOf(8);
  for (const Triangle& triangle : BallOf(8, {0.3F, 0.2F, 6}))
    both.push_back(triangle);
  const Volume volume = Voxelize(both, 1);
  for (int z = -7; z < 13; ++z) EXPECT_LT(volume.Distance({0, 0, z}), 0) << z;
}

TEST(Voxelize, AnOpenSheetHasNoHoles) {
  const Triangle sheet = {{{0.3F, 0, 0}, {30, 4, 9}, {2, 25, -14}}};
  const Volume volume = Voxelize({&sheet, 1}, 1);
  const glm::vec3 normal =
      glm::normalize(glm::cross(sheet[1] - sheet[0], sheet[2] - sheet[0]));
  for (int i = 0; i < 100; ++i) {
    const glm::vec3 point =
        glm::mix(sheet[0], glm::mix(sheet[1], sheet[2], 0.2F + i % 10 * 0.06F),
                 0.3F + static_cast<float>(i) * 0.006F);
    const glm::ivec3 corner = glm::floor(point - 0.5F);
    float least = 1;
    for (int k = 0; k < 8; ++k)
      least = std::min(
          least,
          volume.Distance(corner + glm::ivec3(k & 1, k >> 1 & 1, k >> 2)));
    EXPECT_LT(least, 0) << i;
    EXPECT_GT(volume.Sample(point + normal * 1.6F), 0) << i;
  }
}

TEST(NearestSet, AgreesWithBruteForce) {
  std::mt19937 random(2);
  Image<uint8_t> mask(31, 23);
  for (uint8_t& pixel : mask.pixels()) pixel = random() % 60 == 0;
  const Image<glm::ivec2> nearest = NearestSet(mask);
  ForEachPixel(mask, [&](int x, int y) {
    float least = 100;
    ForEachPixel(mask, [&](int u, int v) {
      if (mask(u, v) != 0)
        least = std::min(least, glm::length(glm::vec2(u - x, v - y)));
    });
    EXPECT_EQ(mask(nearest(x, y).x, nearest(x, y).y), 1);
    EXPECT_NEAR(glm::distance(glm::vec2(nearest(x, y)), glm::vec2(x, y)), least,
                0.3);
  });
}

}  // namespace
}  // namespace eyebake
