// Finds a shadow that was drawn into the colour layer. Left there, it would be
// carved as a slab under the unit.

#ifndef EYEBAKE_CLIENT_IMPORT_ART_BAKED_SHADOW_H_
#define EYEBAKE_CLIENT_IMPORT_ART_BAKED_SHADOW_H_

#include <span>

#include "common/sprite.h"

namespace eyebake {

// Clears the shadow from one pose's frames, and says whether there was one. A
// shadow is an area of translucent black, as against the thin lines of it that
// soft edges and rigging leave.
bool RemoveBakedShadow(std::span<Frame> frames);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_IMPORT_ART_BAKED_SHADOW_H_
