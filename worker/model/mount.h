// Places a turret on its hull.

#ifndef EYEBAKE_WORKER_MODEL_MOUNT_H_
#define EYEBAKE_WORKER_MODEL_MOUNT_H_

#include <span>

#include "common/unit_spec.h"
#include "worker/model/volume.h"

namespace eyebake {

// The point of the hull's unit space whose projections at `tilt` best match
// `offsets`, by least squares. With a single view it lies on the axis.
glm::vec3 FitMount(std::span<const TurretOffset> offsets, Degrees tilt);

// The height of the hull's roof under `mount`, in the turret's unit space:
// where the turret is cut. It is rounded, since every turret pose depends on
// it. With no hull under the mount it is 0, the mount's own height.
float FindSeat(const Volume& hull, glm::vec3 mount);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_MODEL_MOUNT_H_
