#include "client/import/art/pixels.h"

#include <algorithm>
#include <map>
#include <vector>

#include "common/image.h"

namespace eyebake {
namespace {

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

std::vector<Rgba> Commonest(std::span<const Rgba> pixels, size_t most) {
  std::map<int, int> counts;
  for (const Rgba pixel : pixels)
    ++counts[pixel.r << 16 | pixel.g << 8 | pixel.b];
  std::vector<Rgba> colors;
  while (!counts.empty() && colors.size() < most) {
    const auto best = std::ranges::max_element(
        counts, {}, [](const auto& entry) { return entry.second; });
    colors.push_back({static_cast<uint8_t>(best->first >> 16),
                      static_cast<uint8_t>(best->first >> 8),
                      static_cast<uint8_t>(best->first), 255});
    counts.erase(best);
  }
  return colors;
}

void ApplyPixelKeys(const PixelKeys& keys, Frame& frame) {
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

}  // namespace eyebake
