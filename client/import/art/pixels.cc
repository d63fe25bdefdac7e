#include "client/import/art/pixels.h"

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <vector>

#include "common/image.h"

namespace eyebake {
namespace {

uint8_t Brightness(Rgba pixel) { return std::max({pixel.r, pixel.g, pixel.b}); }

bool IsNear(Rgba a, Rgba b, int tolerance) {
  return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g),
                   std::abs(a.b - b.b)}) <= tolerance;
}

// Keeps the key's colour where the unit encloses it.
void ClearFromEdges(Rgba key, int tolerance, Image<Rgba>& image) {
  Image<uint8_t> seen(image.width(), image.height());
  std::vector<glm::ivec2> pending;
  const auto visit = [&](int x, int y) {
    if (!image.Contains(x, y) || std::exchange(seen(x, y), 1)) return;
    if (image(x, y).a != 0 && !IsNear(image(x, y), key, tolerance)) return;
    image(x, y) = {};
    pending.emplace_back(x, y);
  };
  for (int x = 0; x < image.width(); ++x) {
    visit(x, 0);
    visit(x, image.height() - 1);
  }
  for (int y = 0; y < image.height(); ++y) {
    visit(0, y);
    visit(image.width() - 1, y);
  }
  while (!pending.empty()) {
    const glm::ivec2 at = pending.back();
    pending.pop_back();
    visit(at.x - 1, at.y);
    visit(at.x + 1, at.y);
    visit(at.x, at.y - 1);
    visit(at.x, at.y + 1);
  }
}

void ClearKey(const PixelKeys& keys, Image<Rgba>& image) {
  if (keys.key_from_edges) {
    ClearFromEdges(*keys.color_key, keys.key_tolerance, image);
    return;
  }
  for (Rgba& pixel : image.pixels()) {
    if (IsNear(pixel, *keys.color_key, keys.key_tolerance)) pixel = {};
  }
}

// The engine finds the outline at half alpha, so the cut is moved there.
void CutAlpha(int cut, Image<Rgba>& image) {
  for (Rgba& pixel : image.pixels()) {
    if (pixel.a < cut) {
      pixel = {};
    } else if (pixel.a < 255) {
      pixel.a = 128 + (pixel.a - cut) * 127 / (255 - cut);
    }
  }
}

void MarkTeamColors(const std::vector<Rgba>& colors, Frame& frame) {
  if (frame.team.empty()) {
    frame.team = Image<uint8_t>(frame.color.width(), frame.color.height());
  }
  for (size_t i = 0; i < frame.color.pixels().size(); ++i) {
    Rgba& pixel = frame.color.pixels()[i];
    if (std::ranges::count(colors, Rgba{pixel.r, pixel.g, pixel.b, 255}) > 0) {
      MarkAsTeam(pixel, frame.team.pixels()[i]);
    }
  }
}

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

void ApplyPixelKeys(const PixelKeys& keys, Frame& frame) {
  if (keys.color_key) ClearKey(keys, frame.color);
  if (keys.alpha_cut) CutAlpha(*keys.alpha_cut, frame.color);
  if (!keys.team_colors.empty()) MarkTeamColors(keys.team_colors, frame);
  if (keys.invert_depth) {
    for (uint16_t& level : frame.depth.pixels()) {
      if (level != 0) level = UINT16_MAX - level;
    }
  }
  for (Rgba& normal : frame.normal.pixels()) {
    if (keys.invert_normal_y) normal.g = 255 - normal.g;
    normal.a = 255;
  }
}

void MarkAsTeam(Rgba& color, uint8_t& team) {
  color.r = color.g = color.b = Brightness(color);
  team = 255;
}

Image<uint8_t> TeamMask(const Image<Rgba>& image) {
  const bool all_black = std::ranges::all_of(image.pixels(), [](Rgba pixel) {
    return pixel.a == 0 || Brightness(pixel) == 0;
  });
  if (all_black) return ShadowMask(image);
  return MapPixels(image, [](Rgba pixel) -> uint8_t {
    return Brightness(pixel) * pixel.a / 255;
  });
}

Image<uint8_t> ShadowMask(const Image<Rgba>& image) {
  if (IsOpaque(image)) return MapPixels(image, Brightness);
  return MapPixels(image, [](Rgba pixel) { return pixel.a; });
}

bool IsOpaque(const Image<Rgba>& image) {
  return std::ranges::all_of(image.pixels(),
                             [](Rgba pixel) { return pixel.a == 255; });
}

PixelKeys BackgroundKeys(const Image<Rgba>& image, bool lossy) {
  constexpr int kJpegNoise = 24;
  const int tolerance = lossy ? kJpegNoise : 0;
  const int right = image.width() - 1;
  const int bottom = image.height() - 1;
  const Rgba corners[] = {image(0, 0), image(right, 0), image(0, bottom),
                          image(right, bottom)};
  // The unit may reach one of them.
  for (const Rgba corner : corners) {
    const auto agrees = [&](Rgba other) {
      return IsNear(corner, other, tolerance);
    };
    if (std::ranges::count_if(corners, agrees) < 3) continue;
    return {.color_key = corner,
            .key_tolerance = tolerance,
            .key_from_edges = lossy};
  }
  return {};
}

bool RemoveBakedShadow(std::span<Frame> frames) {
  const std::optional<int> shadow = FindShadow(frames);
  if (!shadow) return false;
  for (Frame& frame : frames) RemoveShadow(*shadow, frame.color);
  return true;
}

}  // namespace eyebake
