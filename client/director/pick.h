// Chooses the next subject: slide 19 of BattleCam.

#ifndef EYEBAKE_CLIENT_DIRECTOR_PICK_H_
#define EYEBAKE_CLIENT_DIRECTOR_PICK_H_

#include <optional>
#include <span>

#include "client/director/director.h"
#include "client/director/random.h"

namespace eyebake {

struct Pick {
  // Into the units.
  int index = 0;
  PickReason reason = PickReason::kImportant;
};

// A selected unit; else an objective; else, half of the time, the target of
// `previous`; else one of the five most important that is not of its type,
// unless they all are. Nothing if no unit is on stage.
std::optional<Pick> PickSubject(std::span<const Unit> units,
                                const std::optional<Unit>& previous,
                                const Features& weights, Random& random);

}  // namespace eyebake

#endif  // EYEBAKE_CLIENT_DIRECTOR_PICK_H_
