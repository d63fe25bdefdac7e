// The props that come from no art.

#ifndef EYEBAKE_WORKER_FILM_STOCK_PROPS_H_
#define EYEBAKE_WORKER_FILM_STOCK_PROPS_H_

#include "worker/film/prop.h"

namespace eyebake {

// These stand on the origin, and are about 1 in radius.
Prop MakeMarker();
Prop MakeStone();
Prop MakeTuft();

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_FILM_STOCK_PROPS_H_
