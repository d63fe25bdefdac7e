// Samples of small sprites that turn.

#ifndef EYEBAKE_TRAIN_TURNTABLE_H_
#define EYEBAKE_TRAIN_TURNTABLE_H_

#include "train/unit.h"

namespace eyebake {

Unit MakeTurntable(Soup soup, const std::string& kind, Random& chance);

// Empty if the hull is too large.
std::string SampleTurntable(const Unit& unit, Random& chance);

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_TURNTABLE_H_
