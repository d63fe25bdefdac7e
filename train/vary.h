// Makes many units of one model, and some of none. The models are plump and
// unarmed, and games' units are often neither.

#ifndef EYEBAKE_TRAIN_VARY_H_
#define EYEBAKE_TRAIN_VARY_H_

#include <string_view>

#include "train/soup.h"

namespace eyebake {

// A vehicle of boxes, wheels and barrels.
Soup InventVehicle(Random& chance);

// Changes its proportions, and gives it what its class of `kind` may carry.
// It is left about 1 across, centred on the origin.
void Vary(std::string_view kind, Random& chance, Soup& soup);

}  // namespace eyebake

#endif  // EYEBAKE_TRAIN_VARY_H_
