#include "worker/reconstruct/stereo/estimate_depth.h"

#include <gtest/gtest.h>

#include "tests/worker/small_units.h"
#include "worker/model/pixels.h"
#include "worker/views/prepare.h"

namespace eyebake {
namespace {

constexpr Calibration kCamera{.tilt = Degrees(45), .depth_code = DepthCode()};

std::vector<View> Estimated(const PoseArt& pose) {
  std::vector<View> views;
  for (const Frame& frame : pose.frames)
    views.push_back(PlaceView(frame, kCamera));
  EstimateDepth(views);
  return views;
}

// The share of the solid pixels whose depth is estimated within two pixels,
// once `withhold` has taken layers away.
double ShareFound(const art::Figure& figure, int directions,
                  PoseArt (*withhold)(PoseArt)) {
  const PoseArt pose = art::DrawTurntable(figure, kCamera.tilt, directions);
  const std::vector<View> views = Estimated(withhold(pose));
  double found = 0;
  double all = 0;
  for (size_t i = 0; i < views.size(); ++i) {
    const Image<float> truth = PlaceView(pose.frames[i], kCamera).depth;
    all += static_cast<double>(SolidArea(pose.frames[i].color));
    ForEachPixel(truth, [&](int x, int y) {
      found += std::abs(views[i].depth(x, y) - truth(x, y)) < 2 ? 1 : 0;
    });
  }
  return found / all;
}

// The hull of its outlines has a ridge 15 px high.
TEST(EstimateDepthTest, AFlatRoofComesOutFlat) {
  const art::Figure slab = {art::Solid::Box({30, 44, 10}).Painted(Patchwork)};
  EXPECT_GT(ShareFound(slab, 8, ColorOnly), 0.9);
}

TEST(EstimateDepthTest, AHollowOpens) {
  art::Figure tray = {art::Solid::Box({40, 40, 4}).Painted(Patchwork)};
  for (int side = 0; side < 4; ++side) {
    tray.push_back(art::Solid::Box({40, 6, 10})
                       .Painted(Patchwork)
                       .At({0, 17, 5})
                       .Turned(art::kZ, Degrees(90 * side)));
  }
  EXPECT_GT(ShareFound(tray, 16, ColorOnly), 0.85);
}

TEST(EstimateDepthTest, NormalsServeWherePaintIsPlain) {
  const art::Figure dome = {
      art::Solid::Ellipsoid({22, 28, 9}).Painted({.unlit = true})};
  const double with_normals = ShareFound(dome, 16, WithoutDepth);
  EXPECT_GT(with_normals, 0.85);
  EXPECT_LT(1 - with_normals, (1 - ShareFound(dome, 16, ColorOnly)) / 4);
}

TEST(EstimateDepthTest, ViewsTooFarApartGetNone) {
  for (const View& view :
       Estimated(WithoutDepth(art::DrawTurntable(Cart(), kCamera.tilt, 4)))) {
    EXPECT_TRUE(view.depth.empty());
  }
}

}  // namespace
}  // namespace eyebake
