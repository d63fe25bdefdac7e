#include "worker/reconstruct/shape/dexels.h"

#include <oneapi/tbb/parallel_for.h>

namespace eyebake {

Dexels::Dexels(const Volume& volume)
    : low_(volume.low()), high_(volume.high()) {
  const glm::ivec2 extent = high_ - low_;
  first_.resize(extent.x * extent.y + 1);
  // Each row first numbers its own dexels from 0.
  std::vector<std::vector<Volume::Span>> rows(extent.y);
  tbb::parallel_for(0, extent.y, [&](int j) {
    std::vector<Volume::Span> spans;
    for (int i = 0; i < extent.x; ++i) {
      first_[j * extent.x + i] = static_cast<int>(spans.size());
      volume.AppendSpans(low_.x + i, low_.y + j, spans);
    }
    rows[j] = std::move(spans);
  });
  for (int j = 0; j < extent.y; ++j) {
    for (int i = 0; i < extent.x; ++i) first_[j * extent.x + i] += size();
    spans_.insert(spans_.end(), rows[j].begin(), rows[j].end());
  }
  first_.back() = size();
}

}  // namespace eyebake
