// Writes a model as a MagicaVoxel scene.

#ifndef EYEBAKE_WORKER_EXPORT_VOX_H_
#define EYEBAKE_WORKER_EXPORT_VOX_H_

#include <string>

#include "absl/status/statusor.h"
#include "worker/bake/model.h"

namespace eyebake {

// The solid's voxels keep their coordinates, so the scene's origin is the
// unit's. It is cut into tiles of at most 256 voxels a side, which share a
// palette. InvalidArgument if there are too many voxels for the format.
absl::StatusOr<std::string> EncodeVox(const Model& model);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_VOX_H_
