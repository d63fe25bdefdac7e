// Makes the files that describe a whole unit.

#ifndef EYEBAKE_WORKER_EXPORT_ASSEMBLE_H_
#define EYEBAKE_WORKER_EXPORT_ASSEMBLE_H_

#include <functional>
#include <vector>

#include "absl/status/status.h"
#include "common/outputs.h"
#include "worker/export/baked_unit.h"
#include "worker/export/mesh.h"

namespace eyebake {

struct UnitParts {
  BakedUnit unit;
  Outputs outputs;
  // Per pose, only with outputs.report.
  std::vector<PoseArt> art;
  // Per pose, only with outputs.glb; empty where the pose failed.
  std::vector<Mesh> meshes;
  // The same of the unit's turret, if it has one.
  std::vector<Mesh> turret_meshes;
  std::vector<Animation> turret_animations;
};

// Hands `emit` one file at a time: the sheets, atlas and unit.glb that the
// outputs ask for, and last unit.json. docs/outputs.md describes them.
// InvalidArgument if the frames do not fit the largest image; an error of
// `emit` ends it.
absl::Status AssembleUnit(const UnitParts& parts,
                          const std::function<absl::Status(OutputFile)>& emit);

}  // namespace eyebake

#endif  // EYEBAKE_WORKER_EXPORT_ASSEMBLE_H_
