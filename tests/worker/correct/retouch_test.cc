// The artist's cells are the ray caster's pictures of the unit as it should be.

#include "worker/correct/retouch.h"

#include "tests/support/art/compare.h"
#include "tests/support/status_matchers.h"
#include "tests/worker/small_units.h"
#include "worker/model/pixels.h"

namespace eyebake {
namespace {

using art::Solid;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr Degrees kTilt(40);
constexpr Degrees kEyeTilt(5);

DrawSettings AllRound(float scale = 1) {
  DrawSettings settings{.eye_scale = scale};
  for (int i = 0; i < 8; ++i) settings.eye_headings.emplace_back(45 * i);
  return settings;
}

Reconstruction Baked(const art::Figure& figure, bool mirror = false) {
  ShapeRequest request = RequestFor(kTilt, {});
  request.settings.mirror = mirror;
  return Reconstruct(art::DrawTurntable(figure, kTilt, mirror ? 9 : 16, mirror),
                     request)
      .value();
}

Frame Cell(const art::Figure& figure, double heading) {
  const Frame whole = Trimmed(art::Draw(figure, Degrees(heading), kEyeTilt));
  return {.heading = whole.heading, .pivot = whole.pivot, .color = whole.color};
}

double WorstIou(const Reconstruction& result, const art::Figure& truth) {
  double worst = 1;
  const Drawing drawing = Draw(result.pose, AllRound()).value();
  for (const Frame& frame : drawing.frames)
    worst = std::min(
        worst, art::Compare(frame, Cell(truth, frame.heading.value())).iou);
  return worst;
}

art::Figure Box() { return {Solid::Box({24, 36, 16}).Painted(Patchwork)}; }

art::Figure BoxWithMast() {
  art::Figure figure = Box();
  figure.push_back(Solid::Box({8, 8, 30}).Painted(Patchwork).At({5, -9, 20}));
  return figure;
}

TEST(Retouch, WhatIsRubbedOutOfOneCellIsGoneFromAll) {
  Reconstruction result = Baked(BoxWithMast());
  ASSERT_LT(WorstIou(result, Box()), 0.8);
  const Frame cell = Cell(Box(), 90);
  ASSERT_OK(Retouch({&cell, 1}, AllRound(), result));
  EXPECT_GT(WorstIou(result, Box()), 0.92);
}

TEST(Retouch, APartThatIsPaintedInTwoCellsStandsWhereTheyCross) {
  Reconstruction result = Baked(Box());
  const std::vector cells = {Cell(BoxWithMast(), 0), Cell(BoxWithMast(), 90)};
  ASSERT_OK(Retouch(cells, AllRound(), result));
  EXPECT_GT(WorstIou(result, BoxWithMast()), 0.9);
  const std::vector<Frame> frames =
      Draw(result.pose, AllRound()).value().frames;
  EXPECT_TRUE(frames[0].color == cells[0].color);
  EXPECT_TRUE(frames[2].color == cells[1].color);
  EXPECT_EQ(frames[2].pivot, cells[1].pivot);
  ForEachPixel(frames[2].color, [&](int x, int y) {
    ASSERT_EQ(frames[2].depth(x, y) != 0, frames[2].color(x, y).a != 0);
  });
}

int CountOf(Rgba color, const Frame& frame) {
  return std::ranges::count_if(frame.color.pixels(), [&](Rgba pixel) {
    return glm::distance(Channels(pixel), Channels(color)) < 30;
  });
}

class RetouchAtScale
    : public ::testing::TestWithParam<std::pair<float, float>> {};

TEST_P(RetouchAtScale, PaintShowsFromTheNextDirectionsAndNotFromBehind) {
  constexpr Rgba kInk{255, 0, 255, 255};
  const auto [painted_at, baked_at] = GetParam();
  Reconstruction result = Baked(Box());
  const std::vector<Frame> before =
      Draw(result.pose, AllRound(baked_at)).value().frames;
  Frame cell = Draw(result.pose, AllRound(painted_at)).value().frames[4];
  const int side = static_cast<int>(8 * painted_at);
  cell.color.Paste({side, side, kInk}, static_cast<int>(cell.pivot.x),
                   static_cast<int>(cell.pivot.y) - side / 2);
  ASSERT_OK(Retouch({&cell, 1}, AllRound(baked_at), result));
  const std::vector<Frame> after =
      Draw(result.pose, AllRound(baked_at)).value().frames;
  const float area = 64 * baked_at * baked_at;
  EXPECT_NEAR(CountOf(kInk, after[4]), area, 0.25 * area);
  EXPECT_GT(CountOf(kInk, after[3]), 0.45 * area);
  EXPECT_GT(CountOf(kInk, after[5]), 0.45 * area);
  EXPECT_EQ(CountOf(kInk, after[0]), 0);
  for (size_t i = 0; i < after.size(); ++i)
    EXPECT_GT(art::Compare(after[i], before[i]).iou, 0.98) << i;
}

INSTANTIATE_TEST_SUITE_P(, RetouchAtScale,
                         ::testing::Values(std::pair(1, 1), std::pair(3, 3),
                                           std::pair(1, 4), std::pair(2, 1)));

TEST(Retouch, AWesternCellOfMirroredArtCorrectsTheEastToo) {
  Reconstruction result = Baked(BoxWithMast(), /*mirror=*/true);
  const Frame cell = Cell(Box(), 270);
  ASSERT_OK(Retouch({&cell, 1}, AllRound(), result));
  EXPECT_GT(WorstIou(result, Box()), 0.92);
  const std::vector<Frame> frames =
      Draw(result.pose, AllRound()).value().frames;
  EXPECT_TRUE(frames[6].color == cell.color);
  EXPECT_TRUE(frames[2].color == Mirrored(cell).color);
}

TEST(Retouch, APartThatTwoCellsPlaceIsMadeOnce) {
  art::Figure truth = Box();
  truth.push_back(Solid::Box({8, 8, 8}).Painted(Patchwork).At({26, 32, 0}));
  Reconstruction result = Baked(Box());
  const std::vector cells = {Cell(truth, 0), Cell(truth, 90)};
  ASSERT_OK(Retouch(cells, AllRound(), result));
  // Where either cell alone would put it.
  const Volume& volume = result.pose.models[0].volume;
  EXPECT_LT(volume.Sample({26, 32, 0}), 0);
  for (int step = -3; step <= 3; ++step) {
    EXPECT_GT(volume.Sample({26, 5 * step, 0}), 0) << step;
    EXPECT_GT(volume.Sample({3 * step, 32, 0}), 0) << step;
  }
}

TEST(Retouch, ALargeNewPartIsNotTakenForAnotherScale) {
  art::Figure truth = Box();
  truth.push_back(Solid::Box({50, 4, 24}).Painted(Patchwork).At({0, 0, 4.5}));
  Reconstruction result = Baked(Box());
  Frame cell = Cell(truth, 180);
  ASSERT_OK(Retouch({&cell, 1}, AllRound(), result));
  EXPECT_EQ(result.pose.painted_for.eye_scale, 1);
}

TEST(Retouch, CellsThatWereNotClearedDoNotUndoTheCorrection) {
  Reconstruction result = Baked(BoxWithMast());
  std::vector<Frame> cells = Draw(result.pose, AllRound()).value().frames;
  cells[2] = Cell(Box(), 90);
  ASSERT_OK(Retouch(cells, AllRound(), result));
  EXPECT_GT(WorstIou(result, Box()), 0.92);
  EXPECT_THAT(result.facts.notes, Contains(HasSubstr("ignores 7 cells")));
}

TEST(Retouch, AnOpaqueStrokeLeavesATranslucentUnitWhole) {
  Reconstruction result = Baked(Box());
  for (ProjectedTexture& texture : result.pose.models[0].textures) {
    for (Rgba& pixel : texture.frame.color.pixels()) pixel.a = pixel.a * 2 / 5;
  }
  const auto area = [&] {
    return std::ranges::count_if(
        Draw(result.pose, AllRound()).value().frames[3].color.pixels(),
        [](Rgba pixel) { return pixel.a > 50; });
  };
  const auto before = area();
  Frame cell = Draw(result.pose, AllRound()).value().frames[2];
  cell.color(cell.color.width() / 2, cell.color.height() / 2) = {255, 0, 0,
                                                                 255};
  ASSERT_OK(Retouch({&cell, 1}, AllRound(), result));
  EXPECT_NEAR(area(), before, 0.03 * before);
}

TEST(Retouch, ABlankPoseAsksForAModel) {
  Reconstruction result{.pose = {{Model()}}};
  const Frame cell = Cell(Box(), 90);
  ASSERT_OK(Retouch({&cell, 1}, AllRound(), result));
  EXPECT_THAT(result.facts.warnings, ElementsAre(HasSubstr("`model`")));
}

TEST(Retouch, WhatAnEraserMissedDoesNotCarveTheUnitAway) {
  Reconstruction result = Baked(Box());
  const Frame speck{Degrees(45), {1, 1}, 0, {3, 2, {9, 9, 9, 255}}};
  ASSERT_OK(Retouch({&speck, 1}, AllRound(), result));
  EXPECT_THAT(result.facts.warnings,
              ElementsAre(HasSubstr("heading 45 shows little")));
  EXPECT_GT(WorstIou(result, Box()), 0.92);
}

}  // namespace
}  // namespace eyebake
