// Draws a figure as sprite art, or as the true picture that a bake should
// match.

#ifndef EYEBAKE_TESTS_SUPPORT_ART_RAY_CASTER_H_
#define EYEBAKE_TESTS_SUPPORT_ART_RAY_CASTER_H_

#include "common/sprite.h"
#include "common/unit_spec.h"
#include "tests/support/art/solid.h"

namespace eyebake::art {

struct DrawOptions {
  // The cell, whose centre is the pivot. Zero gives one that the figure fits,
  // with a whole-pixel pivot.
  glm::ivec2 size{0};
  // Depth is stored in whole 8-bit levels, as real art has it.
  DepthCode depth_code;
  // As Camera has it.
  float convergence = 0;
};

// Anti-aliased colour, with shadows from a light that stays put while the unit
// turns; depth and normal nearest each pixel's centre; and the team mask.
Frame Draw(const Figure& figure, Degrees heading, Degrees tilt,
           const DrawOptions& options = {});

// `directions` frames in even steps clockwise from north: round the circle, or
// with `mirror` as far as south.
PoseArt DrawTurntable(const Figure& figure, Degrees tilt, int directions,
                      bool mirror = false, const DrawOptions& options = {});

}  // namespace eyebake::art

#endif  // EYEBAKE_TESTS_SUPPORT_ART_RAY_CASTER_H_
