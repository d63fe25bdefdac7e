// Samples of buildings, wrecks and corpses that are drawn once.

#ifndef EYEBAKE_TRAIN_ONE_VIEW_H_
#define EYEBAKE_TRAIN_ONE_VIEW_H_

#include "train/unit.h"

namespace eyebake {

// It stands on the ground, with the middle of its footprint at the origin.
Unit MakeOneView(Soup soup, const std::string& kind, Random& chance);

std::string SampleOneView(const Unit& unit, bool is_building, Random& chance);

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_ONE_VIEW_H_
