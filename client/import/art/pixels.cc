#include "client/import/art/pixels.h"

#include <algorithm>
#include <vector>

#include "common/image.h"

namespace eyebake {
namespace {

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

}  // namespace eyebake
