// One pose's art in, its models out.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_RECONSTRUCT_H_
#define EYEBAKE_WORKER_RECONSTRUCT_RECONSTRUCT_H_

#include "absl/status/statusor.h"
#include "worker/model/model.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

// Runs on the calling thread's TBB arena, and gives the same bytes with any
// number of threads. Empty art gives an empty model. InvalidArgument if the
// request is past the engine's limits, or its `method` leaves nothing of art
// that is not empty.
absl::StatusOr<Reconstruction> Reconstruct(PoseArt art,
                                           const ShapeRequest& request);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_RECONSTRUCT_H_
