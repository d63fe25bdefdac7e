// The props that come from no art: markers, and the stones and tufts of grass
// near the camera, which show how it moves.

#ifndef EYEBAKE_WORKER_FILM_SCENERY_H_
#define EYEBAKE_WORKER_FILM_SCENERY_H_

#include <vector>

#include "worker/film/landscape.h"
#include "worker/film/prop.h"

namespace eyebake {

// It stands on the origin, and is about 1 in radius.
Prop MakeMarker();

// Each has its place in the world for good, and shrinks away with distance.
void ScatterStones(const Lens& lens, const Landscape& landscape,
                   std::vector<Placement>& placements);
void ScatterGrass(const Lens& lens, const Landscape& landscape,
                  std::vector<Placement>& placements);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_SCENERY_H_
