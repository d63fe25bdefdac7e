// Adds a pose's meshes to a glTF document, in its axes and in metres.

#ifndef EYEBAKE_WORKER_ASSEMBLE_GLB_MESHES_H_
#define EYEBAKE_WORKER_ASSEMBLE_GLB_MESHES_H_

#include <optional>
#include <string>

#include "formats/gltf/gltf.h"
#include "worker/assemble/glb/materials.h"
#include "worker/model/game_mesh.h"
#include "worker/model/ground.h"

namespace eyebake {

// A mesh that is not `kAlways` shown has a morph target that collapses it.
// Unlike a scale, which Godot 3 blends from key to key, its weight steps in
// every engine.
enum class Shown { kAlways, kAtRest, kWhenAnimated };

// These give the mesh's index.
int AddMesh(const std::string& name, const GameMesh::Level& level,
            const PoseMaterials& materials, const Placement& placement,
            Shown shown, Gltf& gltf);
std::optional<int> AddCollisionMesh(const std::string& name,
                                    const GameMesh::Level& level,
                                    const Placement& placement, Gltf& gltf);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_GLB_MESHES_H_
