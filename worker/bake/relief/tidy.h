// Evens out the guessed parts of a warped frame.

#ifndef EYEBAKE_WORKER_BAKE_RELIEF_TIDY_H_
#define EYEBAKE_WORKER_BAKE_RELIEF_TIDY_H_

#include "common/sprite.h"

namespace eyebake {

// Each column is guessed alone, which leaves hairs and slits. In and beside
// what was guessed, alpha becomes the median of the pixels to either side.
// `seen` is the part of each pixel's alpha that the art drew; it always stays.
Frame Tidied(const Frame& frame, const Image<uint8_t>& seen);

// Clears the specks that stand apart, unless the `art` has such specks itself.
void DropSpecks(const Image<Rgba>& art, Frame& frame);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_RELIEF_TIDY_H_
