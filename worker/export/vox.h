// Writes a model as a MagicaVoxel scene.

#ifndef EYEBAKE_WORKER_EXPORT_VOX_H_
#define EYEBAKE_WORKER_EXPORT_VOX_H_

#include <string>

#include "common/files.h"
#include "worker/model/model.h"

namespace eyebake {

// The solid's voxels keep their coordinates, so the scene's origin is the
// unit's. It is cut into tiles of at most 256 voxels a side, which share a
// palette. InvalidArgument if there are too many voxels for the format.
absl::Status WriteVox(const PaintedVolume& model, const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_VOX_H_
