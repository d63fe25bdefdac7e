// Tidies what a relief's columns have each guessed alone.

#ifndef EYEBAKE_WORKER_DRAW_DESPECKLE_H_
#define EYEBAKE_WORKER_DRAW_DESPECKLE_H_

#include <cstdint>

#include "common/sprite.h"

namespace eyebake {

// Takes hairs off the guessed surface and closes its slits, by a median along
// each row. `drawn` is the part of each pixel's alpha that the art shows.
Frame WithoutHairs(const Frame& frame, const Image<uint8_t>& drawn);

// Whether an island of only a few of the art's pixels lies apart.
bool HasSpecks(const Image<Rgba>& art);
// Clears such islands from a frame that is `scale` times as large.
void DropSpecks(float scale, Frame& frame);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_DRAW_DESPECKLE_H_
