#include "worker/bake/views/shadow.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

constexpr int kBrightestShadow = 40;
constexpr int kFaintestShadow = 24;
constexpr int kDensestShadow = 215;
// How far the alpha of an even shadow strays.
constexpr int kAlphaNoise = 12;
// The least area of shadow, as a share of the opaque area.
constexpr double kLeastShare = 0.01;

bool IsDark(Rgba pixel) {
  return std::max({pixel.r, pixel.g, pixel.b}) <= kBrightestShadow;
}

bool IsShade(Rgba pixel, int densest) {
  return pixel.a > 0 && pixel.a <= densest && IsDark(pixel);
}

// The alpha of the shadow's core, if there is a shadow.
std::optional<int> ShadowAlpha(std::span<const Frame> frames) {
  std::vector<int> broad;
  double opaque = 0;
  for (const Frame& frame : frames) {
    ForEachPixel(frame.color, [&](int x, int y) {
      const Rgba pixel = frame.color(x, y);
      opaque += pixel.a > kDensestShadow ? 1 : 0;
      if (!IsShade(pixel, kDensestShadow) || pixel.a < kFaintestShadow) return;
      int shaded = 0;
      ForEachAround(frame.color, x, y, 1, [&](int u, int v) {
        shaded += IsShade(frame.color(u, v), kDensestShadow) ? 1 : 0;
      });
      if (shaded == 9) broad.push_back(pixel.a);
    });
  }
  // With nothing opaque to cast it, the dark patch is the art: smoke, say.
  if (opaque == 0 || static_cast<double>(broad.size()) < kLeastShare * opaque) {
    return std::nullopt;
  }
  return Quantile(broad, 0.85);
}

// The pixels that show only shadow. Beside the unit, a faint dark pixel may as
// well be its own soft edge, and is shadow only if it leads on to more.
Image<uint8_t> PureShadow(const Image<Rgba>& color, int core) {
  const int densest = core + kAlphaNoise;
  Image<uint8_t> certain(color.width(), color.height());
  ForEachPixel(color, [&](int x, int y) {
    if (!IsShade(color(x, y), densest)) return;
    bool beside_unit = false;
    ForEachAround(color, x, y, 1, [&](int u, int v) {
      beside_unit |= color(u, v).a > densest;
    });
    certain(x, y) = !beside_unit || color(x, y).a >= core - kAlphaNoise;
  });
  Image<uint8_t> pure = certain;
  ForEachPixel(color, [&](int x, int y) {
    if (!IsShade(color(x, y), densest)) return;
    ForEachAround(color, x, y, 1, [&](int u, int v) {
      if (certain(u, v) && color(x, y).a <= color(u, v).a + 2 * kAlphaNoise) {
        pure(x, y) = 1;
      }
    });
  });
  return pure;
}

// What, laid over black of alpha `shadow`, gives `pixel`.
Rgba Unmixed(Rgba pixel, int shadow) {
  const int alpha = (pixel.a - shadow) * 255 / (255 - shadow);
  if (alpha < kAlphaNoise) return {};
  const auto channel = [&](int value) {
    return static_cast<uint8_t>(std::min(value * pixel.a / alpha, 255));
  };
  return {channel(pixel.r), channel(pixel.g), channel(pixel.b),
          static_cast<uint8_t>(alpha)};
}

Image<Rgba> WithoutShadow(const Image<Rgba>& color, int core) {
  const Image<uint8_t> pure = PureShadow(color, core);
  Image<Rgba> unit(color.width(), color.height());
  ForEachPixel(color, [&](int x, int y) {
    if (pure(x, y) || color(x, y).a == 0) return;
    int shadow = 0;
    ForEachAround(color, x, y, 1, [&](int u, int v) {
      if (pure(u, v)) shadow = std::max<int>(shadow, color(u, v).a);
    });
    unit(x, y) = Unmixed(color(x, y), shadow);
  });
  return unit;
}

}  // namespace

void RemoveBakedShadow(std::span<Frame> frames) {
  const std::optional<int> core = ShadowAlpha(frames);
  if (!core) return;
  for (Frame& frame : frames) frame.color = WithoutShadow(frame.color, *core);
}

}  // namespace eyebake
