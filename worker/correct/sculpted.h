// Makes a pose's model of an artist's mesh.

#ifndef EYEBAKE_WORKER_CORRECT_SCULPTED_H_
#define EYEBAKE_WORKER_CORRECT_SCULPTED_H_

#include "absl/status/statusor.h"
#include "common/sculpt.h"
#include "worker/model/lamp.h"
#include "worker/reconstruct/shape/shape.h"

namespace eyebake {

struct SculptRequest {
  ShapeSettings settings;
  // The z, in unit space, of the mesh's origin.
  float origin = 0;
  Lamp lamp;
};

// The mesh gives the volume, and is drawn from all round in the art's light to
// give the textures, so that later stages treat it as any model. `replaced`,
// which may be empty, lends its facts, and the layers that a .glb does not
// hold. InvalidArgument if it would take too many voxels.
absl::StatusOr<Reconstruction> Sculpted(Sculpt sculpt,
                                        const SculptRequest& request,
                                        const Reconstruction& replaced);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_CORRECT_SCULPTED_H_
