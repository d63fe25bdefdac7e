// Takes a baked-in shadow out of the art.

#ifndef EYEBAKE_WORKER_BAKE_VIEWS_SHADOW_H_
#define EYEBAKE_WORKER_BAKE_VIEWS_SHADOW_H_

#include <span>

#include "common/sprite.h"

namespace eyebake {

// Clears the broad patches of translucent black that a renderer lays on the
// ground, and unmixes the unit's edge from them. The frames of a pose are
// judged together. Opaque black, and dark edges and wires in art that has no
// such patches, stay as they are.
void RemoveBakedShadow(std::span<Frame> frames);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_BAKE_VIEWS_SHADOW_H_
