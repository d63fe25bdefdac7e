// Invents buildings, of which the models have too few kinds.

#ifndef EYEBAKE_TRAIN_ARCHITECTURE_H_
#define EYEBAKE_TRAIN_ARCHITECTURE_H_

#include "train/soup.h"

namespace eyebake {

// It stands on z = 0, with its walls along x and y.
Soup InventBuilding(Random& chance);

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_ARCHITECTURE_H_
