#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>
#include <string>

#include "tests/support/art/compare.h"
#include "tests/worker/small_units.h"
#include "worker/cameras/calibrate.h"

namespace eyebake {
namespace {

using ::testing::IsEmpty;
using ::testing::Not;

constexpr Degrees kTilt{42};

// A pixel that has depth.
struct Texel {
  int frame;
  glm::ivec2 at;
  double level;
};

struct Damage {
  std::string name;
  // From 8-bit levels to 8-bit levels. `sorted` holds all of the pose's.
  std::function<double(const Texel&, std::span<const double> sorted)> apply;
};

// From 0 to 1, and the same for the same arguments.
double Hash(int a, int b, int c) {
  std::minstd_rand random(1 + a * 7919 + b * 104729 + c * 1299709);
  random.discard(3);
  return static_cast<double>(random()) / std::minstd_rand::max();
}

const Damage kDamages[] = {
    {"NearClip",
     [](const Texel& t, auto all) {
       return std::min(t.level, all[all.size() * 55 / 100]);
     }},
    {"FarClip",
     [](const Texel& t, auto all) {
       return std::max(t.level, all[all.size() * 40 / 100]);
     }},
    {"Gamma",
     [](const Texel& t, auto) { return 255 * std::pow(t.level / 255, 2.2); }},
    {"Noise",
     [](const Texel& t, auto) {
       return t.level + 24 * (Hash(t.frame, t.at.x, t.at.y) - 0.5);
     }},
    {"Patches",
     [](const Texel& t, auto) {
       const double luck = Hash(t.frame, t.at.x / 12, t.at.y / 12);
       return luck < 0.3 ? 60 + 500 * luck : t.level;
     }},
    {"Steps",
     [](const Texel& t, auto) { return 20 * std::round(t.level / 20); }},
    {"ZeroOfEachFrame",
     [](const Texel& t, auto) {
       return t.level + 40 * (Hash(t.frame, 0, 0) - 0.5);
     }},
    {"Meaningless",
     [](const Texel& t, auto) { return 255 * Hash(t.frame, t.at.x, t.at.y); }}};

PoseArt Damaged(PoseArt pose, const Damage& damage) {
  std::vector<double> sorted;
  for (const Frame& frame : pose.frames) {
    for (const uint16_t level : frame.depth.pixels()) {
      if (level != 0) sorted.push_back(level / 257.0);
    }
  }
  std::ranges::sort(sorted);
  for (int i = 0; i < std::ssize(pose.frames); ++i) {
    Image<uint16_t>& depth = pose.frames[i].depth;
    for (int y = 0; y < depth.height(); ++y) {
      for (int x = 0; x < depth.width(); ++x) {
        if (depth(x, y) == 0) continue;
        const double level =
            damage.apply({i, {x, y}, depth(x, y) / 257.0}, sorted);
        depth(x, y) = 257 * std::clamp<int>(std::lround(level), 1, 255);
      }
    }
  }
  return pose;
}

struct Outcome {
  Calibration camera;
  PoseFacts facts;
  std::vector<std::string> notes;
  // With the true eye-level pictures.
  double iou = 0;
};

Outcome Bake(const PoseArt& pose, const art::Figure& figure,
             const std::vector<Degrees>& headings, const CameraHints& hints) {
  const CalibrationResult calibration = Calibrate({&pose, 1}, hints);
  PoseRequest request = RequestFor(kTilt, headings);
  request.calibration = calibration.values;
  const BakedPose baked = BakePose(pose, request).value();
  Outcome outcome{calibration.values, baked.facts, calibration.report.notes};
  std::ranges::copy(baked.facts.notes, std::back_inserter(outcome.notes));
  for (const Frame& eye : baked.eye) {
    outcome.iou +=
        art::Compare(eye, art::Draw(figure, eye.heading, Degrees(5))).iou /
        static_cast<double>(headings.size());
  }
  return outcome;
}

Outcome BakeCart(const PoseArt& pose) {
  return Bake(pose, Cart(), {Degrees(20), Degrees(100), Degrees(230)}, {});
}

Outcome BakeHouse(const PoseArt& pose) {
  return Bake(pose, House(), {Degrees(0)}, {.tilt = kTilt});
}

class DamagedDepthTest : public ::testing::TestWithParam<Damage> {
 protected:
  const art::DrawOptions options_{.depth_code = {128, 2.5F}};
};

TEST_P(DamagedDepthTest, ATurntableKeepsItsTiltAndIsNoWorseThanWithoutDepth) {
  const PoseArt cart = art::DrawTurntable(Cart(), kTilt, 16, false, options_);
  const Outcome without = BakeCart(WithoutDepth(cart));
  const Outcome damaged = BakeCart(Damaged(cart, GetParam()));
  EXPECT_NEAR(damaged.camera.tilt.value(), without.camera.tilt.value(), 0.5);
  EXPECT_GT(damaged.iou, without.iou - 0.005);
  EXPECT_GT(damaged.facts.fit, 0.94);
  EXPECT_THAT(damaged.facts.warnings, IsEmpty());
  EXPECT_THAT(damaged.notes, Not(IsEmpty()));
}

TEST_P(DamagedDepthTest, AReliefIsNoWorseThanWithoutDepth) {
  const PoseArt house{{art::Draw(House(), Degrees(0), kTilt, options_)}};
  const double iou = BakeHouse(Damaged(house, GetParam())).iou;
  EXPECT_GT(iou, BakeHouse(WithoutDepth(house)).iou - 0.005);
  EXPECT_GT(iou, BakeHouse(ColorOnly(house)).iou);
}

INSTANTIATE_TEST_SUITE_P(Kinds, DamagedDepthTest, ::testing::ValuesIn(kDamages),
                         [](const auto& info) { return info.param.name; });

TEST(SoundDepthTest, IsUsedWholeWithoutANote) {
  const Outcome cart = BakeCart(art::DrawTurntable(Cart(), kTilt, 16));
  EXPECT_EQ(cart.facts.method, Method::kCarve);
  EXPECT_THAT(cart.notes, IsEmpty());
  EXPECT_THAT(BakeHouse({{art::Draw(House(), Degrees(0), kTilt)}}).notes,
              IsEmpty());
}

TEST(SoundDepthTest, AFaceThatLooksAtTheCameraIsNotTakenForClipping) {
  const art::Figure sign = {art::Solid::Box({40, 30, 6})
                                .Painted(Patchwork)
                                .Turned(art::kX, Degrees(90) - kTilt),
                            art::Solid::Ball(12).At({30, 14, -14})};
  const Outcome outcome = Bake({{art::Draw(sign, Degrees(0), kTilt)}}, sign,
                               {Degrees(0)}, {.tilt = kTilt});
  EXPECT_THAT(outcome.notes, IsEmpty());
}

}  // namespace
}  // namespace eyebake
