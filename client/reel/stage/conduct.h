// What a unit is doing at a moment, as far as its log tells.

#ifndef EYEBAKE_CLIENT_REEL_STAGE_CONDUCT_H_
#define EYEBAKE_CLIENT_REEL_STAGE_CONDUCT_H_

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "client/director/plan/battle.h"
#include "client/director/space.h"
#include "client/reel/stage/animation.h"
#include "client/reel/stage/roles.h"

namespace eyebake {

// The unit's target, if it is there to be seen.
std::optional<Unit> TargetAt(const Battle& battle, const Track& track,
                             double time);

Activity ActivityAt(const Battle& battle, const Track& track, double time);

// Tells units apart, so that an army does not march and fire as one.
inline uint32_t SeedOf(UnitId unit) {
  return static_cast<uint32_t>(unit + 1) * 2654435761u;
}

// The same, as a number from 0 to 1.
inline double FractionOf(UnitId unit) { return (SeedOf(unit) >> 8) * 0x1p-24; }

// From one blow to the next.
inline constexpr double kBlowSeconds = 0.55;

// A shot or a blow.
struct Volley {
  double time = 0;
  // When it lands.
  double arrival = 0;
  UnitId target = kNoUnit;
  bool melee = false;
};

// A log says who aims at whom, not when they fire. So an attack opens with a
// volley, and goes on in a rhythm. These are the unit's from `from` to `to`, in
// order.
std::vector<Volley> VolleysOf(const Battle& battle, const Track& track,
                              std::span<const Role> roles, double from,
                              double to);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_REEL_STAGE_CONDUCT_H_
