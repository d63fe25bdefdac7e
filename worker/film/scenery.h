// Stones and tufts of grass near the camera, which show how it moves.

#ifndef EYEBAKE_WORKER_FILM_SCENERY_H_
#define EYEBAKE_WORKER_FILM_SCENERY_H_

#include <vector>

#include "worker/film/placement.h"

namespace eyebake {

// Each has its place in the world for good, and shrinks away with distance.
void ScatterStones(const Lens& lens, std::vector<Placement>& placements);
void ScatterGrass(const Lens& lens, std::vector<Placement>& placements);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_SCENERY_H_
