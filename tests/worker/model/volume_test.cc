#include "worker/model/volume.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "tests/support/status_matchers.h"
#include "worker/model/column_sampler.h"

namespace eyebake {
namespace {

TEST(VolumeTest, StartsEmpty) {
  const Volume volume;
  EXPECT_TRUE(volume.empty());
  EXPECT_EQ(volume.Sample({0, 0, 0}), Volume::kBand);
  EXPECT_TRUE(volume.ColumnExtent(0, 0).empty());
}

TEST(VolumeTest, SamplesASphereBetweenItsVoxels) {
  const Volume ball =
      Volume::FromDistance(0.5f, glm::vec3(-9), glm::vec3(9),
                           [](glm::vec3 p) { return glm::length(p) - 9; });
  EXPECT_NEAR(ball.Sample({5.4f, 0, 7.2f}), 0, 0.03);
  EXPECT_NEAR(ball.Sample({0, -9.5f, 0}), 1, 0.03);
  EXPECT_EQ(ball.Sample({0, 0, 0}), -Volume::kBand);
  EXPECT_EQ(ball.low(), glm::ivec3(-20));
  EXPECT_EQ(ball.high(), glm::ivec3(20));
}

TEST(VolumeTest, ReadsBackWhatADenseColumnHolds) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<Volume::Level> dense(10, Volume::kOutside);
    while (dense.size() < 150) {
      const int level = static_cast<int>(random() % 5) * 63 - 126;
      dense.insert(dense.end(), 1 + random() % 30, level);
    }
    dense.insert(dense.end(), 10, Volume::kOutside);
    std::vector<Volume::Row> rows(1);
    rows[0].Append(3, std::span(dense).subspan(10, dense.size() - 20));
    const Volume volume(1, {4, -5}, rows);

    const int from = static_cast<int>(random() % 100);
    std::vector<Volume::Level> read(random() % (dense.size() - from + 1));
    volume.ReadLevels(4, -5, from - 7, read);
    EXPECT_TRUE(std::equal(read.begin(), read.end(), dense.begin() + from))
        << "round " << round;
  }
}

TEST(VolumeTest, EveryWayOfSamplingBlendsTheSameEightVoxels) {
  // Its columns have one run or several.
  const auto shell = [](glm::vec3 p) {
    return std::abs(glm::length(p) - 9) - 3;
  };
  const Volume volume =
      Volume::FromDistance(0.5F, glm::vec3(-12), glm::vec3(12), shell);
  const auto stored = [&](glm::ivec3 voxel) {
    return Volume::LevelOf(shell((glm::vec3(voxel) + 0.5F) / 2.0F) * 2) /
           Volume::kLevelsPerVoxel;
  };
  std::mt19937 random(1);
  std::uniform_real_distribution<float> any(-15, 15);
  for (int round = 0; round < 5000; ++round) {
    const glm::vec3 point(any(random), any(random), any(random));
    const glm::vec3 at = 2.0F * point - 0.5F;
    float expected = 0;
    for (int i = 0; i < 8; ++i) {
      const glm::vec3 corner =
          glm::floor(at) + glm::vec3(i & 1, i >> 1 & 1, i >> 2);
      const glm::vec3 share = 1.0F - glm::abs(at - corner);
      expected += share.x * share.y * share.z * stored(corner);
    }
    ASSERT_NEAR(volume.Sample(point), expected, 1e-3) << round;
    ASSERT_NEAR(ColumnSampler(volume, point).At(point.z), expected, 1e-3)
        << round;
  }
}

TEST(VolumeTest, ParsesItsOwnBytesAndNoPartOfThem) {
  const Volume ball =
      Volume::FromDistance(0.5f, glm::vec3(-3), glm::vec3(3),
                           [](glm::vec3 p) { return glm::length(p) - 3; });
  const std::string bytes = ball.Serialize();
  ASSERT_OK_AND_ASSIGN(const Volume parsed, Volume::Parse(bytes));
  EXPECT_EQ(parsed.voxel(), 0.5f);
  for (int i = 0; i < 20 * 20 * 20; ++i) {
    const glm::ivec3 at = glm::ivec3(i % 20, i / 20 % 20, i / 400) - 10;
    ASSERT_EQ(parsed.Distance(at), ball.Distance(at)) << i;
  }
  for (size_t size = 0; size < bytes.size(); ++size)
    ASSERT_THAT(Volume::Parse(bytes.substr(0, size)), FailsWith("damaged"));
  EXPECT_TRUE(Volume::Parse(Volume().Serialize()).value().empty());
}

}  // namespace
}  // namespace eyebake
