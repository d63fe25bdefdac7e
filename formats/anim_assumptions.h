// All that we assume of StarCraft: Remastered without having seen the game do
// it. docs/starcraft.md lists the same for users, and what has met real files.
//
// The camera, the depth layer's scale, zero and faults, and whether
// neighbouring directions are copies need no assumption: they are measured from
// each image.

#ifndef EYEBAKE_FORMATS_ANIM_ASSUMPTIONS_H_
#define EYEBAKE_FORMATS_ANIM_ASSUMPTIONS_H_

#include <glm/vec2.hpp>

namespace eyebake::assumed {

// Where the unit stands on a canvas. Three renderers take the canvas from the
// entry, as we do; Animosity's author believes that the game scales up the
// GRP's, which can differ by a few texels.
inline glm::ivec2 UnitPosition(glm::ivec2 canvas) { return canvas / 2; }

// An SD entry states no canvas, and the GRP's is used. So a rewritten one
// cannot grow, and its frames stick out instead, which the game is taken to
// allow.
inline bool StatesCanvas(glm::ivec2 canvas) { return canvas != glm::ivec2(0); }

// Clear texels between frames, so that filtering never reaches the next. The
// files have no mipmaps, which would need more.
inline constexpr int kGutter = 4;

// The largest texture that the game is taken to load, as Direct3D 11 does.
inline constexpr int kMaxTextureSide = 16384;

}  // namespace eyebake::assumed

#endif  // EYEBAKE_FORMATS_ANIM_ASSUMPTIONS_H_
