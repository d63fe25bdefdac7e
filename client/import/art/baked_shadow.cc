#include "client/import/art/baked_shadow.h"

#include <algorithm>
#include <optional>
#include <vector>

namespace eyebake {
namespace {

constexpr int kMaxBlack = 16;
constexpr int kFaintestAlpha = 24;
constexpr int kDensestAlpha = 224;
constexpr int kAlphaNoise = 8;
// Shadows cover a tenth of a sprite or more; dark rigging, a fiftieth.
constexpr double kLeastShare = 0.04;

bool IsShade(Rgba pixel, int densest) {
  return pixel.a > 0 && pixel.a <= densest &&
         std::max({pixel.r, pixel.g, pixel.b}) <= kMaxBlack;
}

// How many of the pixel and its four neighbours pass the test.
template <typename Test>
int CountAround(const Image<Rgba>& image, int x, int y, Test test) {
  constexpr glm::ivec2 kSteps[] = {{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  return static_cast<int>(std::ranges::count_if(kSteps, [&](glm::ivec2 step) {
    return image.Contains(x + step.x, y + step.y) &&
           test(image(x + step.x, y + step.y));
  }));
}

// The alpha of the shadow's core.
std::optional<int> FindShadow(std::span<const Frame> frames) {
  const auto is_shade = [](Rgba pixel) {
    return pixel.a >= kFaintestAlpha && IsShade(pixel, kDensestAlpha);
  };
  std::vector<uint8_t> alphas;
  double covered = 0;
  for (const Frame& frame : frames) {
    const Image<Rgba>& image = frame.color;
    for (int y = 0; y < image.height(); ++y) {
      for (int x = 0; x < image.width(); ++x) {
        if (image(x, y).a < kFaintestAlpha) continue;
        ++covered;
        if (is_shade(image(x, y)) && CountAround(image, x, y, is_shade) == 5) {
          alphas.push_back(image(x, y).a);
        }
      }
    }
  }
  if (static_cast<double>(alphas.size()) <= kLeastShare * covered) {
    return std::nullopt;
  }
  const auto core = alphas.begin() + std::ssize(alphas) * 9 / 10;
  std::ranges::nth_element(alphas, core);
  return *core;
}

// Undoes the blend of the unit's soft edge over black of alpha `shadow`.
Rgba Unblended(Rgba pixel, int shadow) {
  const int own = (pixel.a - shadow) * 255 / (255 - shadow);
  const auto restored = [&](int level) {
    return static_cast<uint8_t>(std::min(level * pixel.a / own, 255));
  };
  return {restored(pixel.r), restored(pixel.g), restored(pixel.b),
          static_cast<uint8_t>(own)};
}

void RemoveShadow(int shadow, Image<Rgba>& image) {
  const int densest = shadow + kAlphaNoise;
  const auto is_core = [&](Rgba pixel) {
    return IsShade(pixel, densest) && pixel.a >= shadow - 2 * kAlphaNoise;
  };
  const Image<Rgba> original = image;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      Rgba& pixel = image(x, y);
      if (IsShade(pixel, densest)) {
        pixel = {};
      } else if (pixel.a > shadow && CountAround(original, x, y, is_core) > 0) {
        pixel = Unblended(pixel, shadow);
      }
    }
  }
}

}  // namespace

bool RemoveBakedShadow(std::span<Frame> frames) {
  const std::optional<int> shadow = FindShadow(frames);
  if (!shadow) return false;
  for (Frame& frame : frames) RemoveShadow(*shadow, frame.color);
  return true;
}

}  // namespace eyebake
