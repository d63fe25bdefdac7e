#include "common/packing.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace eyebake {
namespace {

constexpr int kBlock = 4;

int ShelfWidth(std::span<const glm::ivec2> sizes, int max_side) {
  // Shelves waste about this much beside and above their rectangles.
  constexpr double kSlack = 1.1;
  double area = 0;
  int widest = 0;
  for (const glm::ivec2 size : sizes) {
    area += 1.0 * size.x * size.y;
    widest = std::max(widest, size.x);
  }
  return static_cast<int>(
      std::clamp<double>(std::sqrt(area * kSlack), widest, max_side));
}

}  // namespace

Packing PackRectangles(std::span<const glm::ivec2> sizes, int max_side) {
  std::vector<int> order(sizes.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int i) { return -sizes[i].y; });

  const int width = ShelfWidth(sizes, max_side);
  Packing packing{.places = std::vector<Packing::Place>(sizes.size())};
  glm::ivec2 corner(0);
  for (const int i : order) {
    if (corner.x + sizes[i].x > width) corner = {0, packing.pages.back().y};
    if (packing.pages.empty() || corner.y + sizes[i].y > max_side) {
      corner = {0, 0};
      packing.pages.emplace_back(0);
    }
    packing.places[i] = {static_cast<int>(packing.pages.size()) - 1, corner};
    packing.pages.back() = glm::max(packing.pages.back(), corner + sizes[i]);
    corner.x += sizes[i].x;
  }
  for (glm::ivec2& page : packing.pages) {
    page = (page + kBlock - 1) / kBlock * kBlock;
  }
  return packing;
}

}  // namespace eyebake
