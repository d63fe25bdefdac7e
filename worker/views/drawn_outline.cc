#include "worker/views/drawn_outline.h"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/views/mask.h"

namespace eyebake {
namespace {

constexpr int kWidestLine = 3;
constexpr size_t kMostSampled = 4;

// What lies along the outlines.
struct Rims {
  // The solid pixels, ring by ring from the outside.
  std::array<std::vector<Rgba>, kWidestLine + 1> rings;
  // Of the outer ring: the pixels that are much darker than the unit beside
  // them, and those that are anti-aliased.
  double dark = 0;
  double soft = 0;
};

void AddRims(const Image<Rgba>& color, Rims& rims) {
  constexpr int kBrightestInk = 96;
  constexpr int kLeastVisible = 16;
  Mask rest = SolidMask(color);
  for (std::vector<Rgba>& ring : rims.rings) {
    Mask inner = Eroded(rest);
    ForEachPixel(rest, [&](int x, int y) {
      if (!rest(x, y) || inner(x, y)) return;
      ring.push_back(color(x, y));
      if (&ring != rims.rings.data()) return;
      int beside = 0;
      bool soft = false;
      ForEachAround(color, x, y, 1, [&](int u, int v) {
        const Rgba other = color(u, v);
        if (inner(u, v)) beside = std::max(beside, BrightestChannel(other));
        soft |= other.a >= kLeastVisible && !IsOpaque(other);
      });
      const int own = BrightestChannel(color(x, y));
      rims.dark += own < kBrightestInk && 2 * own < beside;
      rims.soft += soft;
    });
    rest = std::move(inner);
  }
}

Rgba MedianColor(std::span<const Rgba> pixels) {
  Rgba median{.a = 255};
  for (uint8_t Rgba::*channel : {&Rgba::r, &Rgba::g, &Rgba::b}) {
    std::vector<uint8_t> levels;
    for (const Rgba pixel : pixels) levels.push_back(pixel.*channel);
    median.*channel = Quantile(levels, 0.5);
  }
  return median;
}

// In pixels, or 0 if there is no line.
int LineWidth(const Rims& rims, Rgba ink) {
  constexpr int kInkNoise = 6;
  constexpr double kNearlyAll = 0.9;
  // A dark unit has its rim's colour further in too.
  constexpr double kMostInside = 0.4;
  constexpr double kMost = 0.7;
  const auto inked = [&](int ring) {
    const std::vector<Rgba>& pixels = rims.rings[ring];
    if (pixels.empty()) return 1.0;
    return static_cast<double>(std::ranges::count_if(
               pixels,
               [&](Rgba pixel) {
                 return ColorDistance(pixel, ink) <= kInkNoise;
               })) /
           static_cast<double>(pixels.size());
  };
  int width = 0;
  while (width < kWidestLine && inked(width) >= kNearlyAll) ++width;
  if (width > 0 && inked(width) <= kMostInside) return width;
  // An anti-aliased line has no one colour. Art with a hard edge and such a rim
  // was only blended with a black background before it was cut out.
  const auto length = static_cast<double>(rims.rings[0].size());
  return std::min(rims.dark, rims.soft) >= kMost * length ? 1 : 0;
}

Frame Peeled(Frame frame, int width) {
  const Mask solid = SolidMask(frame.color);
  Mask inner = solid;
  for (int ring = 0; ring < width; ++ring) inner = Eroded(inner);
  // The line's soft edge goes with it. What has no inside is a thin part, which
  // was drawn as a line alone.
  const Mask near = Dilated(inner, width);
  const Mask fringe = Dilated(inner, width + 1);
  const Mask kept = MaskWhere(solid, [&](int x, int y) {
    return inner(x, y) || !(solid(x, y) ? near : fringe)(x, y);
  });
  return CutOut(std::move(frame), kept);
}

}  // namespace

std::optional<Rgba> TakeOffOutline(std::span<Frame> frames) {
  Rims rims;
  for (size_t i = 0; i < frames.size();
       i += StrideFor(frames.size(), kMostSampled)) {
    AddRims(frames[i].color, rims);
  }
  // Specks and thin lines are all rim.
  if (2 * rims.rings[1].size() <= rims.rings[0].size()) return std::nullopt;
  const Rgba ink = MedianColor(rims.rings[0]);
  const int width = LineWidth(rims, ink);
  if (width == 0) return std::nullopt;
  for (Frame& frame : frames) frame = Peeled(std::move(frame), width);
  return ink;
}

}  // namespace eyebake
