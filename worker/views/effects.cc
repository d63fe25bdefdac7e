#include "worker/views/effects.h"

#include <algorithm>
#include <vector>

namespace eyebake {
namespace {

// From red-orange to yellow, with at least this much red, and this much more of
// it than of blue.
bool IsWarm(Rgba pixel, int red, int chroma) {
  return pixel.a > 0 && pixel.r >= red && pixel.r - pixel.b >= chroma &&
         4 * pixel.g >= pixel.r && pixel.g <= pixel.r + 16;
}

bool IsFlame(Rgba pixel) { return IsWarm(pixel, 224, 100); }
bool IsGlow(Rgba pixel) { return IsWarm(pixel, 96, 48); }

}  // namespace

bool HasFieryPaint(const PoseArt& pose) {
  constexpr double kLeastShare = 0.003;
  double warm = 0;
  double area = 0;
  for (const Frame& frame : pose.frames) {
    for (const Rgba pixel : frame.color.pixels()) {
      warm += IsWarm(pixel, 176, 80);
      area += pixel.a > 0;
    }
  }
  return warm > kLeastShare * area;
}

Mask FindFire(const Image<Rgba>& color) {
  // Brown paint that touches a flame must not catch fire.
  constexpr int kGlowReach = 5;
  constexpr int kFewestFlamePixels = 2;
  Mask fire(color.width(), color.height());
  if (std::ranges::none_of(color.pixels(), IsFlame)) return fire;
  const Mask flame =
      MaskWhere(color, [&](int x, int y) { return IsFlame(color(x, y)); });
  const Mask glow =
      MaskWhere(color, [&](int x, int y) { return IsGlow(color(x, y)); });
  for (const Blob& blob : FindBlobs(Both(glow, Dilated(flame, kGlowReach)))) {
    if (std::ranges::count_if(blob, [&](glm::ivec2 at) {
          return flame(at.x, at.y) != 0;
        }) < kFewestFlamePixels) {
      continue;
    }
    for (const glm::ivec2 at : blob) fire(at.x, at.y) = 1;
  }
  // A white core and a sooty or faint fringe have other colours, but fire and
  // background are all that they touch.
  const Mask near = Dilated(fire, 1);
  const Mask rest = MaskWhere(
      color, [&](int x, int y) { return color(x, y).a > 0 && !near(x, y); });
  const Mask body = Dilated(rest, 1);
  return MaskWhere(color, [&](int x, int y) {
    return fire(x, y) || (color(x, y).a > 0 && !body(x, y));
  });
}

bool IsCloud(const Overlay& overlay) {
  constexpr double kLeastArea = 400;
  constexpr double kLeastSteady = 0.85;
  // The share of the outline that a median filter moves.
  constexpr double kLeastRagged = 0.25;
  constexpr size_t kLargestSpeck = 4;
  const double area = overlay.MeanArea();
  const Mask steady = overlay.CoveredBy(overlay.count() - overlay.count() / 4);
  if (area < kLeastArea || MaskArea(steady) < kLeastSteady * area) return false;
  double moved = 0;
  double length = 0;
  int specks = 0;
  for (int i = 0; i < overlay.count(); ++i) {
    const Mask& solid = overlay.solid(i);
    const Mask smooth = Dense(solid, 1, 0.5);
    moved +=
        MaskArea(Without(solid, smooth)) + MaskArea(Without(smooth, solid));
    length += MaskArea(solid) - MaskArea(Eroded(solid));
    for (const Blob& blob : FindBlobs(solid))
      specks += blob.size() <= kLargestSpeck;
  }
  return moved >= kLeastRagged * length && specks >= overlay.count();
}

}  // namespace eyebake
