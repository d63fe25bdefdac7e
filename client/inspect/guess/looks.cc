#include "client/inspect/guess/looks.h"

#include <algorithm>

#include "client/import/art/pixels.h"

namespace eyebake {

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
