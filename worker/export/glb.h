// Writes meshes as binary glTF.
//
// glTF has y up, so unit space's (x, y, z) is written as (x, z, -y). A glTF
// unit is an art pixel. The material is unlit, since the light is baked in.

#ifndef EYEBAKE_WORKER_EXPORT_GLB_H_
#define EYEBAKE_WORKER_EXPORT_GLB_H_

#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "common/unit_spec.h"
#include "worker/export/mesh.h"

namespace eyebake {

// An empty mesh gives a scene with one empty node.
absl::StatusOr<std::string> EncodeGlb(const Mesh& mesh);

// A hull or a turret: a mesh per pose, which may be empty.
struct PosedPart {
  std::span<const Mesh> meshes;
  std::span<const Animation> animations;
};

struct UnitScene {
  std::string name;
  PosedPart body;
  PosedPart turret;
  // Per pose of the body, in unit space. Empty without a turret.
  std::span<const glm::vec3> mounts;
};

// Each pose is a node, and an animation shows one at a time by scaling the rest
// to nothing. InvalidArgument if the file would pass glTF's 4 GiB.
absl::StatusOr<std::string> EncodeUnitGlb(const UnitScene& unit);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_GLB_H_
