#include "worker/reconstruct/one_view/grounded.h"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "worker/model/pixels.h"
#include "worker/reconstruct/shape/components.h"

namespace eyebake {
Volume Grounded(const Volume& volume, float ground) {
  constexpr float kLargestScrap = 0.03F;
  const glm::ivec3 low = volume.low();
  const glm::ivec3 size = volume.high() - low;
  // Each column's spans start at its entry of `first`.
  std::vector<Volume::Span> spans;
  std::vector<int> first = {0};
  std::vector<std::pair<int, int>> links;
  for (int column = 0; column < size.x * size.y; ++column) {
    volume.AppendSpans(low.x + column % size.x, low.y + column / size.x, spans);
    first.push_back(static_cast<int>(spans.size()));
    for (const int beside : {column - 1, column - size.x}) {
      for (int a = first[column]; beside >= 0 && a < first[column + 1]; ++a) {
        for (int b = first[beside]; b < first[beside + 1]; ++b)
          links.emplace_back(a, b);
      }
    }
  }
  const std::vector<int> piece =
      FindComponents(spans.size(), links, [&](int a, int b) {
        return std::max(spans[a].bottom, spans[b].bottom) <
               std::min(spans[a].top, spans[b].top) + 0.5F;
      });
  std::vector<float> bulk(spans.size());
  std::vector<bool> stands(spans.size());
  for (size_t i = 0; i < spans.size(); ++i) {
    bulk[piece[i]] += spans[i].top - spans[i].bottom;
    if (spans[i].bottom <= ground / volume.voxel() + 1.5F)
      stands[piece[i]] = true;
  }
  const float scrap =
      kLargestScrap * std::accumulate(bulk.begin(), bulk.end(), 0.0F);
  return Volume::FromColumns(
      volume.voxel(), low, volume.high(),
      [&](int x, int y, std::span<float> distances) {
        volume.ReadColumn(x, y, low.z, distances);
        const int column = (y - low.y) * size.x + x - low.x;
        for (int i = first[column]; i < first[column + 1]; ++i) {
          if (stands[piece[i]] || bulk[piece[i]] > scrap) continue;
          const int end =
              std::min(FloorToInt(spans[i].top + 0.5F) - low.z, size.z);
          for (int z =
                   std::max(FloorToInt(spans[i].bottom + 0.499F) - low.z, 0);
               z < end; ++z)
            distances[z] = 1;
        }
      });
}

}  // namespace eyebake
