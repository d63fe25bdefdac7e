#include "worker/model/mount.h"

#include <gtest/gtest.h>

#include <vector>

#include "common/files.h"
#include "formats/lo.h"
#include "tests/support/art/solid.h"
#include "tests/support/scratch.h"
#include "tests/support/status_matchers.h"

namespace eyebake {
namespace {

TEST(FitMountTest, RecoversAPointFromWholePixelOffsets) {
  const glm::vec3 mount(3.3F, -21.6F, 17.2F);
  std::vector<TurretOffset> offsets;
  for (int i = 0; i < 17; ++i) {
    const Camera camera(Degrees(11.25 * i), Degrees(38));
    offsets.push_back(
        {camera.heading, glm::round(camera.FrameFromUnit(mount))});
  }
  EXPECT_LT(glm::distance(FitMount(offsets, Degrees(38)), mount), 0.5);
}

TEST(FitMountTest, OneViewPutsItOnTheAxis) {
  const TurretOffset offset{Degrees(0), {2, -10}};
  EXPECT_LT(glm::distance(FitMount({&offset, 1}, Degrees(60)), {0, 0, 20}),
            1e-3);
}

TEST(FitMountTest, TheSiegeTanksMountIs13BehindAnd14Up) {
  const std::filesystem::path path = SamplePath("samples/formats/lo/tank.lol");
  if (path.empty()) GTEST_SKIP();
  ASSERT_OK_AND_ASSIGN(const std::string bytes, ReadFile(path));
  ASSERT_OK_AND_ASSIGN(const OverlayPoints frames, ParseLo(bytes));
  std::vector<TurretOffset> offsets;
  for (int i = 0; i < 17; ++i)
    offsets.push_back({Degrees(11.25 * i), frames.at(i)[0]});
  const glm::vec3 mount = FitMount(offsets, Degrees(45));
  EXPECT_NEAR(mount.x, 0, 1);
  EXPECT_NEAR(mount.y, -13, 1);
  EXPECT_NEAR(mount.z, 14, 1);
}

TEST(FindSeatTest, IsTheRoofUnderTheMountWhateverSticksOutOfIt) {
  const art::Solid body = art::Solid::Box({30, 40, 20});
  const art::Solid aerial = art::Solid::Rod({0, -8, 0}, {0, -8, 25}, 1.5F);
  for (const float voxel : {0.5F, 1.0F, 2.0F}) {
    const Volume hull = Volume::FromDistance(
        voxel, glm::vec3(-30), glm::vec3(30), [&](glm::vec3 point) {
          return std::min(body.Distance(point), aerial.Distance(point));
        });
    EXPECT_EQ(FindSeat(hull, {0, -8, 13}), -3);
    EXPECT_EQ(FindSeat(hull, {100, 0, 13}), 0);
  }
  EXPECT_EQ(FindSeat(Volume(), {0, 0, 13}), 0);
}

}  // namespace
}  // namespace eyebake
