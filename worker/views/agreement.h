// Measures whether a pose's views show one solid.

#ifndef EYEBAKE_WORKER_VIEWS_AGREEMENT_H_
#define EYEBAKE_WORKER_VIEWS_AGREEMENT_H_

#include <span>
#include <vector>

#include "worker/model/view.h"

namespace eyebake {

// The mean IoU of each view's outline with the hull of them all, were they seen
// from each of `tilts`. It is measured on a coarse grid and forgives nothing,
// so it peaks at the true tilt.
std::vector<float> HullFits(std::span<const View> views,
                            std::span<const Degrees> tilts);

struct Agreement {
  // The mean IoU of the outlines with their own hull, which is grown by about a
  // pixel so that small sprites do not fail on rounding. Strays are not in it.
  float iou = 0;
  // The IoU is 0.9 or more, and if only just, the outlines' extents agree too.
  bool one_solid = false;
  // Indices, rising, of the few views that contradict an otherwise sound
  // turntable: one out of order, say, or with a muzzle flash.
  std::vector<int> strays;
};

// Each view must have a solid pixel.
Agreement MeasureAgreement(std::span<const View> views);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_VIEWS_AGREEMENT_H_
