#include "worker/export/vdb/vdb.h"

#include <gtest/gtest.h>
#include <openvdb/io/Stream.h>
#include <openvdb/tools/Diagnostics.h>

#include <glm/trigonometric.hpp>
#include <random>
#include <sstream>

namespace eyebake {
namespace {

openvdb::FloatGrid::Ptr Surface(float voxel,
                                const std::function<float(glm::vec3)>& distance,
                                const Placement& placement = {}) {
  const PaintedVolume model{
      Volume::FromDistance(voxel, glm::vec3(-12), glm::vec3(12), distance),
      [](glm::vec3, glm::vec3) { return Paint(); }};
  std::istringstream bytes(EncodeVdb(model, placement));
  const auto grids = openvdb::io::Stream(bytes, /*delayLoad=*/false).getGrids();
  return openvdb::gridPtrCast<openvdb::FloatGrid>(
      openvdb::findGridByName(*grids, "surface"));
}

TEST(Vdb, ABallIsALevelSetWithTrueDistancesAtAnyVoxel) {
  const auto ball = [](glm::vec3 at) { return glm::length(at) - 10; };
  for (const float voxel : {0.3F, 0.7F, 1.0F, 1.1F}) {
    const auto grid = Surface(voxel, ball);
    EXPECT_EQ(openvdb::tools::checkLevelSet(*grid), "") << voxel;
    float widest = 0;
    for (auto it = grid->cbeginValueOn(); it; ++it) {
      const openvdb::Vec3d at = grid->indexToWorld(it.getCoord());
      const float truth = ball({at.x(), at.y(), at.z()});
      ASSERT_NEAR(*it, truth,
                  (std::abs(truth) < 0.5 * voxel ? 0.05 : 0.3) * voxel);
      widest = std::max(widest, *it);
    }
    EXPECT_GT(widest, 2.8 * voxel);
  }
}

TEST(Vdb, IsInMetresAboveTheOriginWithItsFrontTowardMinusY) {
  const auto ball = [](glm::vec3 at) {
    return glm::distance(at, {2, 5, 1}) - 6;
  };
  const auto grid = Surface(1, ball, {.origin = -5, .pixels_per_metre = 20});
  EXPECT_EQ(openvdb::tools::checkLevelSet(*grid), "");
  for (auto it = grid->cbeginValueOn(); it; ++it) {
    const openvdb::Vec3d at = grid->indexToWorld(it.getCoord());
    ASSERT_NEAR(*it, (at - openvdb::Vec3d(-0.1, -0.25, 0.3)).length() - 0.3,
                0.3 / 20);
  }
}

TEST(Vdb, SliversAndFieldsThatAreNoDistanceBecomeLevelSets) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> between(0.2F, 1.6F);
  for (int round = 0; round < 12; ++round) {
    const glm::vec3 waves(between(random), between(random), between(random));
    const float steepness = 2 * between(random);
    const auto sponge = [&](glm::vec3 at) {
      const glm::vec3 wave = glm::sin(at * waves);
      return std::max(steepness * (std::abs(wave.x + wave.y + wave.z) - 0.4F),
                      glm::length(at) - 9);
    };
    EXPECT_EQ(openvdb::tools::checkLevelSet(*Surface(1, sponge)), "") << round;
  }
}

}  // namespace
}  // namespace eyebake
