// The noise of which the meadow, the ground's grain and the clouds are made.

#ifndef EYEBAKE_WORKER_FILM_GROUND_TILES_H_
#define EYEBAKE_WORKER_FILM_GROUND_TILES_H_

#include "worker/film/tile.h"

namespace eyebake {

// The channels of the two tiles.
enum Land { kCover, kDryness, kTone, kCloud };
enum Grain { kBlades, kGrit, kFray, kOtherFray };

// In art pixels.
inline constexpr float kLandPeriod = 4600;
inline constexpr float kGrainPeriod = 210;

const Tile& LandTile();
const Tile& GrainTile();

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_GROUND_TILES_H_
