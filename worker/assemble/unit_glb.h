// unit.glb: all of a unit's poses, with its turret and its animations.

#ifndef EYEBAKE_WORKER_ASSEMBLE_UNIT_GLB_H_
#define EYEBAKE_WORKER_ASSEMBLE_UNIT_GLB_H_

#include <functional>
#include <span>
#include <string>

#include "common/unit_spec.h"
#include "worker/export/glb.h"

namespace eyebake {

// A hull or a turret.
struct PosedPart {
  int poses = 0;
  // A mesh is read only while it is written, and may be empty.
  std::function<absl::StatusOr<Mesh>(int pose)> read;
  // Their poses are below `poses`.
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
// to nothing.
absl::Status WriteUnitGlb(const UnitScene& unit, const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_UNIT_GLB_H_
