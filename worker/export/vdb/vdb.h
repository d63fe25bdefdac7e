// Writes a model as an OpenVDB file.

#ifndef EYEBAKE_WORKER_EXPORT_VDB_VDB_H_
#define EYEBAKE_WORKER_EXPORT_VDB_VDB_H_

#include <string>

#include "worker/model/ground.h"
#include "worker/model/model.h"

namespace eyebake {

// Three grids, indexed by the volume's voxels and placed in metres as Blender
// places a .glb: "surface", a level set; "density",
// 1 inside, which Blender shows as it is; and "color", linear RGB at the
// surface. The same model gives the same bytes.
std::string EncodeVdb(const PaintedVolume& model, const Placement& placement);

// Registers OpenVDB's types, which EncodeVdb would otherwise do.
void PrepareVdb();

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_VDB_VDB_H_
