// The example units. Each faces +y, with its origin inside its body.

#ifndef EYEBAKE_TESTS_SUPPORT_ART_UNITS_H_
#define EYEBAKE_TESTS_SUPPORT_ART_UNITS_H_

#include "tests/support/art/solid.h"

namespace eyebake::art {

// The z of the ground under each.
inline constexpr float kWalkerGround = -56;
inline constexpr float kTankGround = -18;
inline constexpr float kCreatureGround = 0;

// Where the turret's origin sits in the tank's unit space: on its roof.
inline constexpr glm::vec3 kTankMount(0, -8, 16);

// `phase` runs from 0 to 1 over a cycle of the animation.
Figure Walker(double phase);
Figure Tank();
Figure TankTurret();
Figure Flyer();
// It is rooted, so its art has one direction, which faces south.
Figure Creature(double phase);
// A building, which stands on z = 0.
Figure Depot();

}  // namespace eyebake::art

#endif  // EYEBAKE_TESTS_SUPPORT_ART_UNITS_H_
