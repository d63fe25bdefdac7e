// Turns a model into a textured mesh.

#ifndef EYEBAKE_WORKER_EXPORT_MESHER_H_
#define EYEBAKE_WORKER_EXPORT_MESHER_H_

#include "worker/bake/model.h"
#include "worker/export/mesh.h"

namespace eyebake {

// As few triangles as keep the shape to a fraction of a pixel, and at most
// `max_triangles`. An empty model gives an empty mesh. Runs on the calling
// thread's TBB arena, and gives the same bytes with any number of threads.
Mesh BuildMesh(const Model& model, int max_triangles);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_MESHER_H_
