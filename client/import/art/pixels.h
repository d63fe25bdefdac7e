// Turns the pixels that games ship into the layers that the engine expects.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_PIXELS_H_
#define EYEBAKE_CLIENT_IMPORT_ART_PIXELS_H_

#include <span>

#include "client/roster/roster.h"
#include "common/sprite.h"

namespace eyebake {

// Applies the colour key, the alpha cut, the team colours and the inversions.
void ApplyPixelKeys(const PixelKeys& keys, Frame& frame);

// Makes a pixel take the player's colour in full. It turns grey, since the
// player's colour is multiplied in.
void MarkAsTeam(Rgba& color, uint8_t& team);

// A mask drawn as white on black, or as anything on transparent.
Image<uint8_t> TeamMask(const Image<Rgba>& image);
Image<uint8_t> ShadowMask(const Image<Rgba>& image);

bool IsOpaque(const Image<Rgba>& image);

// What clears the background of an opaque image: the colour of its corners, if
// they agree. A `lossy` one has noise.
PixelKeys BackgroundKeys(const Image<Rgba>& image, bool lossy);

// Clears a shadow that was drawn into one pose's colour layers, where it would
// be carved as a slab under the unit, and says whether there was one. A
// shadow is an area of translucent black, as against the thin lines of it that
// soft edges and rigging leave.
bool RemoveBakedShadow(std::span<Frame> frames);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_PIXELS_H_
