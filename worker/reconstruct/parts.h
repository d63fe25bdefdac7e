// Reconstructs a pose that is more than one turning solid.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_PARTS_H_
#define EYEBAKE_WORKER_RECONSTRUCT_PARTS_H_

#include "absl/status/statusor.h"
#include "worker/reconstruct/reconstruct.h"
#include "worker/views/prepare.h"

namespace eyebake {

// Makes one body of all that the art shows.
using BodyMaker = absl::StatusOr<Reconstruction> (*)(CleanArt art,
                                                     const ShapeRequest&);

// Makes a body of the turning part and of any still one, and billboards of fire
// and smoke. A stated `method` makes one body of it all.
absl::StatusOr<Reconstruction> ReconstructParts(CleanArt art,
                                                const ShapeRequest& request,
                                                BodyMaker make_body);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_PARTS_H_
