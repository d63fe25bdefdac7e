// A pose's materials, and a variant for each player.

#ifndef EYEBAKE_WORKER_ASSEMBLE_GLB_MATERIALS_H_
#define EYEBAKE_WORKER_ASSEMBLE_GLB_MATERIALS_H_

#include <string>

#include "formats/gltf/gltf.h"
#include "worker/model/game_mesh.h"

namespace eyebake {

// The members that a glTF primitive needs for each. Every name in the document
// starts with `name`.
struct PoseMaterials {
  Json body;
  // Null without a team mask. It is drawn over the body, with the mask as its
  // alpha, so that its colour factor is the player's colour.
  Json team;
};

PoseMaterials AddMaterials(const std::string& name, const GameMesh& mesh,
                           Gltf& gltf);

// One that draws nothing.
int AddInvisibleMaterial(const std::string& name, Gltf& gltf);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_GLB_MATERIALS_H_
