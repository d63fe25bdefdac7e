// pose_000.glb and unit.glb, as docs/models.md has them.

#ifndef EYEBAKE_WORKER_ASSEMBLE_GLB_GLB_H_
#define EYEBAKE_WORKER_ASSEMBLE_GLB_GLB_H_

#include <functional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "common/files.h"
#include "common/unit_spec.h"
#include "worker/model/game_mesh.h"
#include "worker/model/ground.h"

namespace eyebake {

// A hull or a turret.
struct PosedPart {
  int poses = 0;
  // A mesh is read only while it is written, and may be empty.
  std::function<absl::StatusOr<GameMesh>(int pose)> read;
  // Their poses are below `poses`.
  std::span<const Animation> animations;
};

struct UnitScene {
  std::string name;
  Placement placement;
  PosedPart body;
  PosedPart turret;
  // Per pose of the body, in unit space. Empty without a turret.
  std::span<const glm::vec3> mounts;
};

// One of the body's poses, at its finest. An empty one gives an empty node.
absl::Status WritePoseGlb(const UnitScene& unit, int pose,
                          const ByteSink& sink);

absl::Status WriteUnitGlb(const UnitScene& unit, const ByteSink& sink);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_ASSEMBLE_GLB_GLB_H_
