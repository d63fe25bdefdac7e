#include "client/inspect/guess/looks.h"

#include <algorithm>
#include <vector>

#include "client/import/art/pixels.h"

namespace eyebake {
namespace {

// The areas of the solid pieces that do not touch.
std::vector<int> PieceAreas(Image<Rgba> image) {
  std::vector<int> areas;
  std::vector<glm::ivec2> pending;
  const auto take = [&](glm::ivec2 at) {
    if (!image.Contains(at.x, at.y) || image(at.x, at.y).a < kSolidAlpha)
      return;
    image(at.x, at.y).a = 0;
    pending.push_back(at);
  };
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      int area = 0;
      for (take({x, y}); !pending.empty(); ++area) {
        const glm::ivec2 at = pending.back();
        pending.pop_back();
        for (const glm::ivec2 step : kSides) take(at + step);
      }
      if (area > 0) areas.push_back(area);
    }
  }
  return areas;
}

}  // namespace

bool FillsPicture(const Image<Rgba>& image) {
  constexpr double kNearlyAll = 0.95;
  return SolidArea(image) >= kNearlyAll * image.width() * image.height();
}

bool IsBlack(const Image<Rgba>& image) {
  constexpr int kDark = 48;
  constexpr double kNearlyAll = 0.9;
  int shown = 0;
  int dark = 0;
  for (const Rgba pixel : image.pixels()) {
    shown += pixel.a > 0;
    dark += pixel.a > 0 && Brightness(pixel) <= kDark;
  }
  return dark >= kNearlyAll * shown;
}

bool HoldsManySprites(const Image<Rgba>& image) {
  constexpr int kLeastSprites = 8;
  // Stones and plants that lie about a building are smaller.
  constexpr int kLeastArea = 16 * 16;
  const std::vector<int> areas = PieceAreas(image);
  return std::ranges::count_if(areas,
                               [](int area) { return area >= kLeastArea; }) >=
             kLeastSprites &&
         4 * std::ranges::max(areas) < SolidArea(image);
}

bool StandsStill(std::span<const Image<Rgba>> poses) {
  size_t still = 0;
  for (size_t i = 1; i < poses.size(); ++i)
    still += ChangedShare(poses[i - 1], poses[i]) < 0.5;
  return 2 * still + 1 >= poses.size();
}

bool IsHullAndTurret(const Cells& cells, const Arrangement& arrangement) {
  constexpr double kMostArea = 0.7;
  const int count = arrangement.directions;
  if (std::ssize(cells) < 2 * count) return false;
  const bool in_rows = arrangement.layout == "rows";
  for (int i = 0; i < count; ++i) {
    const Image<Rgba>& hull = cells[in_rows ? 2 * i : i];
    const Image<Rgba>& turret = cells[in_rows ? 2 * i + 1 : count + i];
    int shared = 0;
    for (size_t at = 0; at < hull.pixels().size(); ++at) {
      shared +=
          std::min(hull.pixels()[at].a, turret.pixels()[at].a) >= kSolidAlpha;
    }
    if (shared == 0 || SolidArea(turret) > kMostArea * SolidArea(hull))
      return false;
  }
  return true;
}

}  // namespace eyebake
