// The body of a pose that is wrapped in fire or smoke.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_WRECK_H_
#define EYEBAKE_WORKER_RECONSTRUCT_WRECK_H_

#include "worker/reconstruct/parts.h"

namespace eyebake {

// `art` has what shows through the cloud. If that is too little, the one model
// is empty and is not drawn, so the cloud's own must follow it.
Reconstruction MakeWreck(CleanArt art, ShapeRequest request,
                         BodyMaker make_body);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_WRECK_H_
