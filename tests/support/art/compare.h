// Measures how alike two frames are.

#ifndef EYEBAKE_TESTS_SUPPORT_ART_COMPARE_H_
#define EYEBAKE_TESTS_SUPPORT_ART_COMPARE_H_

#include "common/sprite.h"

namespace eyebake::art {

struct Likeness {
  // The overlap of their coverage; 1 if both are empty.
  double iou = 0;
  // In dB, over the pixels that either covers, both laid on mid grey.
  double psnr = 0;
};

// With their pivots on one another, to the nearest pixel.
Likeness Compare(const Frame& a, const Frame& b);

}  // namespace eyebake::art

#endif  // EYEBAKE_TESTS_SUPPORT_ART_COMPARE_H_
