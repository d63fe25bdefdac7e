#include "client/import/art/shadow.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "tests/support/art/ray_caster.h"

namespace eyebake {
namespace {

using art::Solid;

constexpr Degrees kTilt{40};
constexpr Rgba kNavy{24, 28, 60, 255};
constexpr Rgba kBlack{0, 0, 0, 255};
constexpr art::Material kCloth{.color = {0.8F, 0.6F, 0.3F}};
constexpr art::Material kPitch{.color = {0, 0, 0}, .unlit = true};

// Hard-edged, in cells of one size.
std::vector<Frame> Sprites(const art::Figure& figure, bool mirror = false) {
  std::vector<Frame> frames = art::DrawTurntable(figure, kTilt, mirror ? 5 : 8,
                                                 mirror, {.size = {64, 64}})
                                  .frames;
  for (Frame& frame : frames) {
    for (Rgba& pixel : frame.color.pixels())
      pixel = pixel.a < 128 ? Rgba{} : Rgba{pixel.r, pixel.g, pixel.b, 255};
  }
  return frames;
}

// With black boots, and a black rifle in one hand.
art::Figure Soldier() {
  art::Figure figure = {Solid::Box({10, 6, 22}).Painted(kCloth).At({0, 0, 15}),
                        Solid::Box({4, 20, 4}).Painted(kPitch).At({7, 8, 18})};
  art::AddPair(Solid::Box({4, 8, 4}).Painted(kPitch).At({4, 2, 2}), figure);
  return figure;
}

// `shade(x, y)` is laid under the unit, by pixels from the pivot.
std::vector<Frame> Shaded(std::vector<Frame> frames,
                          const std::function<Rgba(int x, int y)>& shade) {
  for (Frame& frame : frames) {
    for (int y = 0; y < 64; ++y) {
      for (int x = 0; x < 64; ++x) {
        if (frame.color(x, y).a == 0) frame.color(x, y) = shade(x - 32, y - 32);
      }
    }
  }
  return frames;
}

bool IsToTheRight(int x, int y) { return x > 0 && x < 24 && y > -4 && y < 4; }
bool IsUnderfoot(int x, int y) { return x * x + 3 * y * y < 13 * 13; }

// The pixels that only one of the two covers, in a frame on average.
int Misses(const std::vector<Frame>& a, const std::vector<Frame>& b) {
  int misses = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    for (size_t j = 0; j < a[i].color.pixels().size(); ++j)
      misses +=
          (a[i].color.pixels()[j].a > 0) != (b[i].color.pixels()[j].a > 0);
  }
  return misses / static_cast<int>(a.size());
}

TEST(ShadowTest, EveryKindGoesAndBlackBootsAndRiflesStay) {
  const std::pair<const char*, Rgba (*)(int, int)> kinds[] = {
      {"opaque",
       [](int x, int y) { return IsToTheRight(x, y) ? kNavy : Rgba{}; }},
      {"blob", [](int x, int y) { return IsUnderfoot(x, y) ? kNavy : Rgba{}; }},
      {"dithered",
       [](int x, int y) {
         return IsToTheRight(x, y) && (x + y) % 2 == 0 ? kBlack : Rgba{};
       }},
      {"tinted", [](int x, int y) {
         return IsToTheRight(x, y) ? Rgba{40, 20, 80, 140} : Rgba{};
       }}};
  for (const bool mirror : {false, true}) {
    const std::vector<Frame> truth = Sprites(Soldier(), mirror);
    for (const auto& [name, shade] : kinds) {
      std::vector<Frame> frames = Shaded(truth, shade);
      EXPECT_TRUE(ShadowRemover().Remove(frames)) << name;
      EXPECT_LE(Misses(frames, truth), 2) << name;
    }
  }
}

TEST(ShadowTest, DarkPartsThatTurnAreNoShadow) {
  art::Figure car = {Solid::Box({14, 30, 8}).Painted(kCloth).At({0, 0, 8})};
  for (const float y : {-10.0F, 10.0F})
    art::AddPair(Solid::Box({5, 9, 9}).Painted(kPitch).At({9, y, 4}), car);
  // Its black nose is on the right in every direction but north and south.
  const art::Figure dart = {
      Solid::Box({12, 12, 10}).Painted(kCloth),
      Solid::Box({8, 16, 6}).Painted(kPitch).At({0, 14, 0})};
  for (const art::Figure& figure : {Soldier(), car, dart}) {
    for (const bool mirror : {false, true}) {
      std::vector<Frame> frames = Sprites(figure, mirror);
      EXPECT_FALSE(ShadowRemover().Remove(frames));
    }
  }
}

TEST(ShadowTest, TheUnlitSideOfADarkUnitIsNoShadow) {
  std::vector<Frame> frames = Sprites(
      {Solid::Ellipsoid({12, 16, 14}).Painted({.color = glm::vec3(0.25F)})});
  // A palette's darkest shade takes all that the sun misses.
  for (Frame& frame : frames) {
    for (Rgba& pixel : frame.color.pixels()) {
      pixel.r = pixel.g = pixel.b = std::max(pixel.r / 16 * 16, 32);
    }
  }
  EXPECT_FALSE(ShadowRemover().Remove(frames));
}

TEST(ShadowTest, ASingleFrameGoesByTheTurningPoses) {
  const std::vector<Frame> truth = Sprites(Soldier());
  std::vector<Frame> turning = Shaded(
      truth, [](int x, int y) { return IsToTheRight(x, y) ? kNavy : Rgba{}; });
  std::vector<Frame> single = {turning[0]};
  ShadowRemover remover;
  EXPECT_FALSE(remover.Remove(single));
  EXPECT_TRUE(remover.Remove(turning));
  EXPECT_TRUE(remover.Remove(single));
  EXPECT_LE(Misses(single, truth), 2);
}

}  // namespace
}  // namespace eyebake
