#include "worker/views/mask.h"

#include <algorithm>
#include <utility>

namespace eyebake {

Mask SolidMask(const Image<Rgba>& color) {
  return MapPixels(color, [](Rgba pixel) -> uint8_t { return IsSolid(pixel); });
}

double MaskArea(const Mask& mask) {
  return static_cast<double>(std::ranges::count(mask.pixels(), 1));
}

Mask Both(const Mask& a, const Mask& b) {
  return MaskWhere(a, [&](int x, int y) { return a(x, y) && b(x, y); });
}

Mask Without(const Mask& a, const Mask& b) {
  return MaskWhere(a, [&](int x, int y) { return a(x, y) && !b(x, y); });
}

Mask Eroded(const Mask& mask) {
  Mask inner(mask.width(), mask.height());
  for (int y = 1; y + 1 < mask.height(); ++y) {
    for (int x = 1; x + 1 < mask.width(); ++x) {
      inner(x, y) = mask(x, y) & mask(x - 1, y) & mask(x + 1, y) &
                    mask(x, y - 1) & mask(x, y + 1);
    }
  }
  return inner;
}

Mask Dilated(const Mask& mask, int radius) { return Dense(mask, radius, 0); }

Mask Dense(const Mask& mask, int radius, double share) {
  const double least = share * (2 * radius + 1) * (2 * radius + 1);
  return MapPixels(
      BoxSums(MapPixels(mask, [](uint8_t in) { return int{in}; }), radius),
      [least](int sum) -> uint8_t { return sum > least; });
}

Mask Spanned(const Mask& mask) {
  Mask spanned = mask;
  for (int pass = 0; pass < 2; ++pass) {
    Mask turned(spanned.height(), spanned.width());
    for (int y = 0; y < spanned.height(); ++y) {
      int first = 0;
      int end = spanned.width();
      while (first < end && !spanned(first, y)) ++first;
      while (first < end && !spanned(end - 1, y)) --end;
      for (int x = first; x < end; ++x) turned(y, x) = 1;
    }
    spanned = std::move(turned);
  }
  return spanned;
}

std::vector<Blob> FindBlobs(const Mask& mask) {
  Mask left = mask;
  std::vector<Blob> blobs;
  ForEachPixel(left, [&](int x, int y) {
    if (!std::exchange(left(x, y), 0)) return;
    Blob& blob = blobs.emplace_back(1, glm::ivec2(x, y));
    for (size_t i = 0; i < blob.size(); ++i) {
      ForEachAround(left, blob[i].x, blob[i].y, 1, [&](int u, int v) {
        if (std::exchange(left(u, v), 0)) blob.emplace_back(u, v);
      });
    }
  });
  return blobs;
}

Mask LargeBlobs(const Mask& mask, double share) {
  const std::vector<Blob> blobs = FindBlobs(mask);
  size_t largest = 0;
  for (const Blob& blob : blobs) largest = std::max(largest, blob.size());
  Mask large(mask.width(), mask.height());
  for (const Blob& blob : blobs) {
    if (static_cast<double>(blob.size()) < share * static_cast<double>(largest))
      continue;
    for (const glm::ivec2 at : blob) large(at.x, at.y) = 1;
  }
  return large;
}

Frame CutOut(Frame frame, const Mask& mask) {
  ForEachPixel(mask, [&](int x, int y) {
    if (!mask(x, y)) frame.color(x, y) = {};
  });
  return Trimmed(frame);
}

}  // namespace eyebake
