// Packs rectangles into pages.

#ifndef EYEBAKE_COMMON_PACKING_H_
#define EYEBAKE_COMMON_PACKING_H_

#include <span>
#include <vector>

#include "common/geometry.h"

namespace eyebake {

struct Packing {
  struct Place {
    int page = 0;
    glm::ivec2 corner{0};
  };

  // One per rectangle.
  std::vector<Place> places;
  // The size of each page, in multiples of 4 for texture compression.
  std::vector<glm::ivec2> pages;
};

// Pages are as near square as they allow, and are filled in the order of
// `sizes`, so that neighbours mostly share one. None may be larger than
// `max_side`, which is a multiple of 4.
Packing PackRectangles(std::span<const glm::ivec2> sizes, int max_side);

}  // namespace eyebake

#endif  // EYEBAKE_COMMON_PACKING_H_
