#include "worker/bake/relief/tidy.h"

#include <algorithm>
#include <array>
#include <vector>

#include "worker/bake/views/pixels.h"

namespace eyebake {
namespace {

// Hairs and slits up to this many pixels wide go.
constexpr int kReach = 2;

bool NearGuess(const Image<Rgba>& color, const Image<uint8_t>& seen, int x,
               int y) {
  for (int u = std::max(x - kReach, 0);
       u <= std::min(x + kReach, color.width() - 1); ++u) {
    if (color(u, y).a - seen(u, y) >= 128) return true;
  }
  return false;
}

// The column, near x, whose alpha is the median.
int MedianColumn(const Image<Rgba>& color, int x, int y) {
  std::array<std::pair<int, int>, 2 * kReach + 1> window;
  for (int i = -kReach; i <= kReach; ++i) {
    const int u = std::clamp(x + i, 0, color.width() - 1);
    window[i + kReach] = {color(u, y).a, u};
  }
  std::ranges::sort(window);
  return window[kReach].second;
}

// The pixels of all the islands that cover only a few pixels' worth.
std::vector<glm::ivec2> FindSpecks(const Image<Rgba>& color,
                                   uint8_t least_alpha) {
  constexpr int kMostCoverage = 8 * 255;
  std::vector<glm::ivec2> specks;
  Image<uint8_t> reached(color.width(), color.height());
  std::vector<glm::ivec2> island;
  const auto reach = [&](int x, int y) {
    if (color(x, y).a < least_alpha || reached(x, y) != 0) return;
    reached(x, y) = 1;
    island.emplace_back(x, y);
  };
  ForEachPixel(color, [&](int x, int y) {
    island.clear();
    reach(x, y);
    int64_t coverage = 0;
    for (size_t next = 0; next < island.size(); ++next) {
      const glm::ivec2 at = island[next];
      coverage += color(at.x, at.y).a;
      ForEachAround(color, at.x, at.y, 1, reach);
    }
    if (coverage <= kMostCoverage)
      specks.insert(specks.end(), island.begin(), island.end());
  });
  return specks;
}

}  // namespace

void DropSpecks(const Image<Rgba>& art, Frame& frame) {
  constexpr uint8_t kVisible = 64;
  const std::vector<glm::ivec2> specks = FindSpecks(frame.color, 1);
  if (specks.empty() || !FindSpecks(art, kVisible).empty() ||
      SolidArea(art) == 0)
    return;
  for (const glm::ivec2 at : specks) {
    ForEachLayer(frame, [&](auto& layer) {
      if (!layer.empty()) layer(at.x, at.y) = {};
    });
  }
}

Frame Tidied(const Frame& frame, const Image<uint8_t>& seen) {
  Frame tidy = frame;
  ForEachPixel(seen, [&](int x, int y) {
    if (seen(x, y) == 255 || !NearGuess(frame.color, seen, x, y)) return;
    const int median = MedianColumn(frame.color, x, y);
    if (frame.color(x, y).a == 0) {
      ForEachLayer(tidy, [&](auto& layer) {
        if (!layer.empty()) layer(x, y) = layer(median, y);
      });
    }
    tidy.color(x, y).a = std::max(frame.color(median, y).a, seen(x, y));
  });
  return tidy;
}

}  // namespace eyebake
