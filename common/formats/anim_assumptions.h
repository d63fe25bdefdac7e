// All that we assume of StarCraft: Remastered's files without having seen it in
// retail ones. docs/starcraft.md lists the same for users.
//
// Three more unknowns need no assumption: the camera, the depth layer's scale
// and zero, and whether neighbouring directions are copies are all measured
// from each image's pixels.

#ifndef EYEBAKE_COMMON_FORMATS_ANIM_ASSUMPTIONS_H_
#define EYEBAKE_COMMON_FORMATS_ANIM_ASSUMPTIONS_H_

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

// The depth that is written at the unit's position. The game's zero is not
// known; it uses depth only to place point lights.
inline constexpr float kWrittenDepthZero = 128;

// The largest texture that the game is taken to load, as Direct3D 11 does.
inline constexpr int kMaxTextureSide = 16384;

}  // namespace eyebake::assumed

#endif  // EYEBAKE_COMMON_FORMATS_ANIM_ASSUMPTIONS_H_
