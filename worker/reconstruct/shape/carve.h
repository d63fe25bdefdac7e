// Carves away all that any view shows to be empty.

#ifndef EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_H_
#define EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_H_

#include <optional>
#include <span>

#include "absl/status/statusor.h"
#include "worker/model/view.h"
#include "worker/model/volume.h"
#include "worker/reconstruct/shape/view_field.h"

namespace eyebake {

struct CarveOptions {
  // Art pixels per voxel.
  float voxel = 1;
  // Each view that lacks a twin also carves as its image in this.
  std::optional<Mirror> mirror;
  // The shape will be cut at this z, so the cone below need not be carved.
  std::optional<float> lowest;
};

// The largest shape that fits the fields' outlines and depth. A coarse hull
// first finds the box that it is in. InvalidArgument if the camera is too steep
// or the box holds too many voxels.
absl::StatusOr<Volume> Carve(std::span<const ViewField> fields,
                             const CarveOptions& options);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_RECONSTRUCT_SHAPE_CARVE_H_
