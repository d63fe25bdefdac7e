#include "common/packing.h"

#include <stb_rect_pack.h>

#include <algorithm>
#include <cmath>

namespace eyebake {
namespace {

constexpr int kBlock = 4;

// Places those of `open` that fit on a new page, and leaves the others.
void FillPage(std::span<const glm::ivec2> sizes, glm::ivec2 room,
              std::vector<int>& open, Packing& packing) {
  std::vector<stbrp_node> skyline(room.x);
  stbrp_context context;
  stbrp_init_target(&context, room.x, room.y, skyline.data(), room.x);
  const int page = static_cast<int>(packing.pages.size());
  glm::ivec2 used(0);
  // One at a time, since stb's own sort leaves the order of ties to the C
  // library.
  std::ranges::stable_sort(open, {}, [&](int i) { return -sizes[i].y; });
  std::erase_if(open, [&](int i) {
    stbrp_rect rect{.w = sizes[i].x, .h = sizes[i].y};
    if (stbrp_pack_rects(&context, &rect, 1) == 0) return false;
    packing.places[i] = {page, {rect.x, rect.y}};
    used = glm::max(used, packing.places[i].corner + sizes[i]);
    return true;
  });
  packing.pages.push_back((used + kBlock - 1) / kBlock * kBlock);
}

}  // namespace

Packing PackRectangles(std::span<const glm::ivec2> sizes, int max_side) {
  Packing packing{.places = std::vector<Packing::Place>(sizes.size())};
  std::vector<int> open;
  for (int next = 0; next < std::ssize(sizes) || !open.empty();) {
    double area = 0;
    int widest = 1;
    for (size_t i = 0; area <= 1.0 * max_side * max_side; ++i) {
      if (i == open.size() && next == std::ssize(sizes)) break;
      if (i == open.size()) open.push_back(next++);
      area += 1.0 * sizes[open[i]].x * sizes[open[i]].y;
      widest = std::max(widest, sizes[open[i]].x);
    }
    // The skyline wastes about a tenth.
    const double width =
        std::clamp<double>(std::sqrt(1.1 * area), widest, max_side);
    const std::vector<int> wanted = open;
    FillPage(sizes, {width, max_side}, open, packing);
    if (open.empty() || width == max_side) continue;
    // A few large ones waste more, and a wider page may save another.
    packing.pages.pop_back();
    open = wanted;
    FillPage(sizes, {max_side, max_side}, open, packing);
  }
  return packing;
}

}  // namespace eyebake
