#include "worker/bake/shape/pillars.h"

namespace eyebake {

Pillars::Pillars(const Volume& volume)
    : low_(volume.low()), high_(volume.high()), first_{0} {
  for (int y = low_.y; y < high_.y; ++y) {
    for (int x = low_.x; x < high_.x; ++x) {
      volume.AppendSpans(x, y, spans_);
      first_.push_back(size());
    }
  }
}

}  // namespace eyebake
