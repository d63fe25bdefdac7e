// Writes meshes as binary glTF.
//
// A glTF unit is an art pixel. The material is unlit, since the light is baked
// in.

#ifndef EYEBAKE_WORKER_EXPORT_GLB_H_
#define EYEBAKE_WORKER_EXPORT_GLB_H_

#include <string>

#include "formats/gltf/gltf.h"
#include "worker/model/mesh.h"

namespace eyebake {

// The node of that name, with the mesh unless that is empty. It is not yet
// added to the document.
Json MeshNode(const std::string& name, const Mesh& mesh, Gltf& gltf);

// An empty mesh gives a scene with one empty node.
absl::Status WriteGlb(const Mesh& mesh, const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_GLB_H_
