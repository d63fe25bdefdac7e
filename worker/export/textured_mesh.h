// Turns a model into a textured mesh.

#ifndef EYEBAKE_WORKER_EXPORT_TEXTURED_MESH_H_
#define EYEBAKE_WORKER_EXPORT_TEXTURED_MESH_H_

#include "worker/model/game_mesh.h"
#include "worker/model/mesh.h"
#include "worker/model/model.h"

namespace eyebake {

// As few triangles as keep the shape to a fraction of a pixel, and at most
// `max_triangles`. An empty model gives an empty mesh. Runs on the calling
// thread's TBB arena, and gives the same bytes with any number of threads.
Mesh BuildMesh(const PaintedVolume& model, int max_triangles);

// The same, with coarser levels. For a lit material, the model's paint must
// have no light in it.
GameMesh BuildGameMesh(const PaintedVolume& model,
                       const MeshSettings& settings);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_TEXTURED_MESH_H_
